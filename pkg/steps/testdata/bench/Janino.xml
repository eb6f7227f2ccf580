<step>
  <type>Janino</type><from>Orders</from>
  <formula><field_name>gross</field_name><formula_string>price * quantity</formula_string><value_type>Number</value_type></formula>
  <formula><field_name>net</field_name><formula_string>discount == null ? null : gross - discount</formula_string><value_type>Number</value_type></formula>
  <formula><field_name>each</field_name><formula_string>order_id + quantity</formula_string><value_type>Integer</value_type></formula>
</step>
