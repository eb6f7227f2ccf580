<step><type>Normaliser</type><from>Orders</from><typefield>kind</typefield>
<fields><field><name>price</name><value>price</value><norm>amount</norm></field>
<field><name>discount</name><value>discount</value><norm>amount</norm></field></fields>
</step>
