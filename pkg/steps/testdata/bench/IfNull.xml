<step>
  <type>IfNull</type><from>Orders</from>
  <selectFields>Y</selectFields>
  <fields>
    <field><name>discount</name><value>0</value></field>
    <field><name>note</name><value>none</value></field></fields>
</step>
