<step><type>MemoryGroupBy</type><from>Orders</from><group><field><name>product</name></field><field><name>city</name></field></group>
<fields><field><aggregate>amount</aggregate><subject>price</subject><type>SUM</type></field>
<field><aggregate>note</aggregate><subject>note</subject><type>LAST</type></field></fields>
</step>
