<step><type>getXMLData</type><after>XMLOutput</after><file><name>out</name></file><loopxpath>/orders/order</loopxpath>
  <fields>
    <field><name>order_id</name><xpath>order_id</xpath><type>Integer</type></field>
    <field><name>product</name><xpath>product</xpath><type>String</type></field>
    <field><name>price</name><xpath>price</xpath><type>Number</type></field>
    <field><name>city</name><xpath>city</xpath><type>String</type></field>
  </fields>
</step>
