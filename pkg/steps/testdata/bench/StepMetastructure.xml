<step>
  <type>StepMetastructure</type><from>Orders</from>
  <outputRowcount>Y</outputRowcount><rowcountField>rows</rowcountField>
</step>
