<step><type>YamlInput</type><rows>20000</rows>
  <often>order
  {order_id: 7, product: SKU-00042, price: 12.5, city: London}</often>
  <IsInFields>Y</IsInFields><YamlField>order</YamlField>
  <fields>
    <field><name>order_id</name><path>order_id</path><type>Integer</type></field>
    <field><name>product</name><path>product</path><type>String</type></field>
    <field><name>price</name><path>price</path><type>Number</type></field>
    <field><name>city</name><path>city</path><type>String</type></field>
  </fields>
</step>
