<step>
  <type>TransExecutor</type><from>Orders</from><to>Rows</to><rows>10000</rows>
  <filename>${BENCH}/result_rows.ktr</filename><group_size>1</group_size><result_rows_target_step>Rows</result_rows_target_step>
</step>
