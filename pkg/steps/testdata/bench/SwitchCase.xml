<step>
  <type>SwitchCase</type><from>Orders</from><to>Shipped</to><to>Open</to><to>Other</to>
  <fieldname>status</fieldname><default_target_step>Other</default_target_step>
  <cases><case><value>shipped</value><target_step>Shipped</target_step></case><case><value>open</value><target_step>Open</target_step></case></cases>
</step>
