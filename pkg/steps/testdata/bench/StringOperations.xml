<step>
  <type>StringOperations</type><from>Orders</from>
  <fields>
    <field><in_stream_name>note</in_stream_name><trim_type>both</trim_type></field>
    <field><in_stream_name>city</in_stream_name><lower_upper>upper</lower_upper></field></fields>
</step>
