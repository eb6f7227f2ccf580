<step><type>AddXML</type><from>Orders</from>
  <valueName>xml</valueName><xml_repeat_element>order</xml_repeat_element>
  <fields><field><name>order_id</name></field><field><name>product</name></field><field><name>quantity</name></field><field><name>price</name></field><field><name>order_date</name></field><field><name>city</name></field><field><name>note</name></field></fields>
</step>
