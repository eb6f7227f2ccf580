<step>
  <type>PrioritizeStreams</type><from>Orders</from><from>Again</from><steps><step><name>Again</name></step><step><name>Orders</name></step></steps>
</step>
