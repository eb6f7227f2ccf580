<step><type>StreamLookup</type><from>Customers</from><from>Orders</from>
<lookup><key><name>customer_id</name><field>customer_id</field></key>
<value><name>name</name></value><value><name>segment</name><default>unknown</default></value></lookup>
</step>
