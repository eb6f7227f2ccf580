<step>
  <type>SampleRows</type><from>Orders</from><linesrange>1,100..${ROWS}</linesrange><linenumfield>line</linenumfield>
</step>
