<step>
  <type>BlockUntilStepsFinish</type><from>Orders</from><steps><step><name>Orders</name></step></steps>
</step>
