<step>
  <type>SetValueField</type><from>Orders</from>
  <fields>
    <field><name>discount</name><replaceby>price</replaceby></field></fields>
</step>
