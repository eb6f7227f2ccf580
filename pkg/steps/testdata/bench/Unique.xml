<step>
  <type>Unique</type><from>Orders</from>
  <count_rows>Y</count_rows><count_field>orders</count_field>
  <fields><field><name>status</name></field></fields>
</step>
