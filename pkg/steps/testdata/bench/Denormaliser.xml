<step><type>Denormaliser</type><from>Orders</from><key_field>status</key_field><group><field><name>city</name></field></group>
<fields><field><field_name>price</field_name><key_value>shipped</key_value><target_name>shipped</target_name><target_type>Number</target_type><target_aggregation_type>SUM</target_aggregation_type></field>
<field><field_name>price</field_name><key_value>open</key_value><target_name>open</target_name><target_type>Number</target_type><target_aggregation_type>-</target_aggregation_type></field></fields>
</step>
