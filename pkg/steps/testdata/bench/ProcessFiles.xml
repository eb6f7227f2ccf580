<step><type>ProcessFiles</type><rows>20000</rows><from>Orders</from>
  <sourcefilenamefield>city</sourcefilenamefield><operation_type>delete</operation_type><simulate>Y</simulate><to>Rejected</to>
</step>
