<step>
  <type>Formula</type><from>Orders</from>
  <formula><field_name>net</field_name><formula_string>[price] * [quantity] - [discount]</formula_string><value_type>Number</value_type></formula>
  <formula><field_name>unit</field_name><formula_string>[net] / [quantity]</formula_string><value_type>Number</value_type></formula>
</step>
