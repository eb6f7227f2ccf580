<step>
  <type>SimpleMapping</type><from>Orders</from>
  <filename>${BENCH}/pass_through.ktr</filename>
</step>
