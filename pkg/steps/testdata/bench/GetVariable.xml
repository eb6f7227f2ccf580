<step>
  <type>GetVariable</type><from>Orders</from>
  <fields><field><name>rows</name><variable>${ROWS}</variable><type>Integer</type></field><field><name>folder</name><variable>${BENCH}</variable></field></fields>
</step>
