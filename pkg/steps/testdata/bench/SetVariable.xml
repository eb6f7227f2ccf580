<step><type>SetVariable</type><rows>1</rows><from>Orders</from>
  <fields><field><field_name>product</field_name><variable_name>PRODUCT</variable_name></field></fields>
</step>
