<step>
  <type>MultiwayMergeJoin</type><from>Orders</from><from>Customers</from>
  <join_type>FULL OUTER</join_type><number_input>2</number_input><step0>Orders</step0><step1>Customers</step1>
  <keys><key>customer_id</key><key>customer_id</key></keys>
</step>
