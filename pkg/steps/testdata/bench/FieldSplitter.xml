<step>
  <type>FieldSplitter</type><from>Orders</from>
  <splitfield>product</splitfield><delimiter>-</delimiter>
  <fields>
    <field><name>kind</name><type>String</type></field>
    <field><name>number</name><type>Integer</type></field></fields>
</step>
