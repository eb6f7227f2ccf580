<step>
  <type>SingleThreader</type><from>Orders</from>
  <filename>${BENCH}/pass_through.ktr</filename><batch_size>100</batch_size><inject_step>In</inject_step><retrieve_step>Out</retrieve_step>
</step>
