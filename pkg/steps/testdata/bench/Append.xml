<step>
  <type>Append</type><from>Orders</from><from>Again</from><head_name>Orders</head_name><tail_name>Again</tail_name>
</step>
