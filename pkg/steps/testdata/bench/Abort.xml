<step>
  <type>Abort</type><from>Orders</from><row_threshold>${ROWS}</row_threshold>
</step>
