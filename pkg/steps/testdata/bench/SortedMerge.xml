<step>
  <type>SortedMerge</type><from>Orders</from><from>Again</from>
  <fields><field><name>order_id</name><ascending>Y</ascending></field></fields>
</step>
