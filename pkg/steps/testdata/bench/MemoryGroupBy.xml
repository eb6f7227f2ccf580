<step><type>MemoryGroupBy</type><from>Orders</from><group><field><name>customer_id</name></field></group>
<fields><field><aggregate>orders</aggregate><subject>quantity</subject><type>COUNT_ANY</type></field>
<field><aggregate>units</aggregate><subject>quantity</subject><type>SUM</type></field>
<field><aggregate>amount</aggregate><subject>price</subject><type>SUM</type></field>
<field><aggregate>top</aggregate><subject>price</subject><type>MAX</type></field>
<field><aggregate>first</aggregate><subject>order_date</subject><type>MIN</type></field></fields>
</step>
