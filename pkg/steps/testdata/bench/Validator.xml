<step>
  <type>Validator</type><from>Orders</from>
  <validator_field><name>quantity</name><data_type>Integer</data_type><min_value>1</min_value></validator_field>
  <validator_field><name>status</name><data_type>String</data_type><max_length>9</max_length>
    <allowed_value><value>shipped</value><value>open</value><value>returned</value></allowed_value></validator_field>
</step>
