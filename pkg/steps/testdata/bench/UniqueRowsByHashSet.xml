<step><type>UniqueRowsByHashSet</type><from>Orders</from><fields><field><name>product</name></field></fields>
</step>
