<step>
  <type>StepsMetrics</type><from>Orders</from><steps><step><name>Orders</name></step></steps><steplineswrittentfield>written</steplineswrittentfield>
</step>
