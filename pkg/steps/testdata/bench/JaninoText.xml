<step>
  <type>Janino</type><from>Orders</from>
  <formula><field_name>label</field_name><formula_string>product + status</formula_string><value_type>String</value_type></formula>
  <formula><field_name>upper</field_name><formula_string>city.toUpperCase()</formula_string><value_type>String</value_type></formula>
</step>
