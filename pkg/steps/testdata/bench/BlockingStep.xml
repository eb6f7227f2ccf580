<step>
  <type>BlockingStep</type><from>Orders</from><pass_all_rows>Y</pass_all_rows>
</step>
