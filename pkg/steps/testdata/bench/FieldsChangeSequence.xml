<step>
  <type>FieldsChangeSequence</type><from>Orders</from>
  <resultfieldName>n</resultfieldName>
  <fields>
    <field><name>status</name></field>
    <field><name>quantity</name></field></fields>
</step>
