<step>
  <type>StringCut</type><from>Orders</from>
  <fields><field><in_stream_name>product</in_stream_name><out_stream_name>number</out_stream_name><cut_from>4</cut_from><cut_to>9</cut_to></field></fields>
</step>
