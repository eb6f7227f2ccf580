<step><type>JsonInput</type><after>JsonOutput</after><file><name>out</name></file>
  <fields>
    <field><name>order_id</name><path>$.*[*].order_id</path><type>Integer</type></field>
    <field><name>product</name><path>$.*[*].product</path><type>String</type></field>
    <field><name>price</name><path>$.*[*].price</path><type>Number</type></field>
    <field><name>city</name><path>$.*[*].city</path><type>String</type></field>
  </fields>
</step>
