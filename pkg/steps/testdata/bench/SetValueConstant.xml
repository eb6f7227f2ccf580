<step>
  <type>SetValueConstant</type><from>Orders</from>
  <fields>
    <field><name>status</name><value>open</value></field></fields>
</step>
