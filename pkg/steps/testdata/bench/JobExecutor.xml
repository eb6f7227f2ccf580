<step>
  <type>JobExecutor</type><from>Orders</from><rows>10000</rows>
  <filename>${BENCH}/nothing.kjb</filename><group_size>1</group_size>
</step>
