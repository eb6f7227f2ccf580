<step><type>Flattener</type><from>Orders</from><field_name>price</field_name>
<fields><field><name>a</name></field><field><name>b</name></field><field><name>c</name></field></fields>
</step>
