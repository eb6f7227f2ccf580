<step>
  <type>Sequence</type><from>Orders</from>
  <valuename>n</valuename><use_counter>Y</use_counter><start_at>1</start_at><increment_by>1</increment_by><max_value>999999999</max_value>
</step>
