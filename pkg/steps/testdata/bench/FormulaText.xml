<step>
  <type>Formula</type><from>Orders</from>
  <formula><field_name>label</field_name><formula_string>IF([status] = "open"; UPPER(LEFT([city]; 3)); "done") &amp; "-" &amp; YEAR([order_date])</formula_string><value_type>String</value_type></formula>
</step>
