<step><type>ConcatFields</type><from>Orders</from>
  <separator>;</separator><enclosure>"</enclosure><enclosure_fix_disabled>N</enclosure_fix_disabled>
  <fields><field><name>order_id</name></field><field><name>product</name></field><field><name>city</name></field></fields>
  <ConcatFields><targetFieldName>key</targetFieldName></ConcatFields>
</step>
