<step><type>XMLOutput</type><from>Orders</from>
  <xml_main_element>orders</xml_main_element><xml_repeat_element>order</xml_repeat_element><file><name>out</name></file>
</step>
