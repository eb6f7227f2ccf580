<step>
  <type>Calculator</type><from>Orders</from>
  <calculation><field_name>label</field_name><calc_type>ADD</calc_type><field_a>product</field_a><field_b>status</field_b><value_type>String</value_type></calculation>
  <calculation><field_name>upper</field_name><calc_type>UPPER_CASE</calc_type><field_a>city</field_a><field_b></field_b><value_type>String</value_type></calculation>
</step>
