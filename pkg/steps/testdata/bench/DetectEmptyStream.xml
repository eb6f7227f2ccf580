<step>
  <type>DetectEmptyStream</type><from>Orders</from>
</step>
