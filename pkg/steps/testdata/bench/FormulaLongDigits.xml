<step>
  <type>Formula</type><from>Orders</from>
  <formula><field_name>seventh</field_name><formula_string>[price] / 7</formula_string><value_type>Number</value_type></formula>
  <formula><field_name>share</field_name><formula_string>([seventh] * 1.19 + 2) / [quantity]</formula_string><value_type>Number</value_type></formula>
</step>
