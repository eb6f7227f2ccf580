<step><type>MemoryGroupBy</type><from>Orders</from><group><field><name>customer_id</name></field></group>
<fields><field><aggregate>middle</aggregate><subject>price</subject><type>MEDIAN</type></field>
<field><aggregate>products</aggregate><subject>product</subject><type>COUNT_DISTINCT</type></field>
<field><aggregate>cities</aggregate><subject>city</subject><type>CONCAT_COMMA</type></field></fields>
</step>
