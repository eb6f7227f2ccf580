<step>
  <type>RandomValue</type><from>Orders</from>
  <fields>
    <field><name>id</name><type>random uuid4</type></field></fields>
</step>
