<step>
  <type>Calculator</type><from>Orders</from>
  <calculation><field_name>gross</field_name><calc_type>MULTIPLY</calc_type><field_a>price</field_a><field_b>quantity</field_b><value_type>Number</value_type></calculation>
  <calculation><field_name>net</field_name><calc_type>SUBTRACT</calc_type><field_a>gross</field_a><field_b>discount</field_b><value_type>Number</value_type></calculation>
  <calculation><field_name>each</field_name><calc_type>ADD</calc_type><field_a>order_id</field_a><field_b>quantity</field_b><value_type>Integer</value_type></calculation>
</step>
