<step>
  <type>NullIf</type><from>Orders</from>
  <fields>
    <field><name>status</name><value>open</value></field>
    <field><name>quantity</name><value>1</value></field></fields>
</step>
