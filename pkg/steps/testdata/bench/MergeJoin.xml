<step>
  <type>MergeJoin</type><from>Orders</from><from>Again</from>
  <join_type>INNER</join_type><step1>Orders</step1><step2>Again</step2>
  <keys_1><key>order_id</key></keys_1><keys_2><key>order_id</key></keys_2>
</step>
