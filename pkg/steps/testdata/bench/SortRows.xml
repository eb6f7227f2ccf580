<step>
  <type>SortRows</type><from>Orders</from>
  <fields>
    <field><name>product</name><ascending>Y</ascending></field>
    <field><name>order_id</name><ascending>N</ascending></field>
  </fields>
</step>
