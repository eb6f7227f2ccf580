<step>
  <type>Delay</type><from>Orders</from><timeout>0</timeout>
</step>
