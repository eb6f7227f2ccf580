<step>
  <type>Mapping</type><from>Orders</from>
  <filename>${BENCH}/pass_through.ktr</filename>
</step>
