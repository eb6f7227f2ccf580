<step>
  <type>Janino</type><from>Orders</from>
  <formula><field_name>sku</field_name><formula_string>Long.parseLong(product.substring(4))</formula_string><value_type>Integer</value_type></formula>
  <formula><field_name>month</field_name><formula_string>new java.text.SimpleDateFormat("yyyy-MM").format(order_date)</formula_string><value_type>String</value_type></formula>
</step>
