<step>
  <type>SystemInfo</type><from>Orders</from><fields><field><name>now</name><type>system date (variable)</type></field></fields>
</step>
