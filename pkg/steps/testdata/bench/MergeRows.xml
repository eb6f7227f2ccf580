<step>
  <type>MergeRows</type><from>Orders</from><from>Again</from>
  <reference>Orders</reference><compare>Again</compare><flag_field>flag</flag_field>
  <keys><key>order_id</key></keys><values><value>price</value><value>status</value></values>
</step>
