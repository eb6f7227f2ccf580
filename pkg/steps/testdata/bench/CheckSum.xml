<step>
  <type>CheckSum</type><from>Orders</from>
  <checksumtype>MD5</checksumtype><resultfieldName>sum</resultfieldName><resultType>hexadecimal</resultType><compatibilityMode>N</compatibilityMode>
  <fields>
    <field><name>order_id</name></field>
    <field><name>product</name></field></fields>
</step>
