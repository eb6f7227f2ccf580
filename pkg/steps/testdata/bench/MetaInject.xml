<step>
  <type>MetaInject</type><from>Orders</from>
  <filename>${BENCH}/pass_through.ktr</filename><stream_source_step>Orders</stream_source_step><stream_target_step>In</stream_target_step>
</step>
