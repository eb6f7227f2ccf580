<step>
  <type>WriteToLog</type><from>Orders</from><limitRows>Y</limitRows>
</step>
