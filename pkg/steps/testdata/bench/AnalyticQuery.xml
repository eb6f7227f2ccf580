<step><type>AnalyticQuery</type><from>Orders</from><group><field><name>status</name></field></group>
<fields><field><aggregate>before</aggregate><subject>price</subject><type>LAG</type><valuefield>1</valuefield></field>
<field><aggregate>after</aggregate><subject>product</subject><type>LEAD</type><valuefield>1</valuefield></field></fields>
</step>
