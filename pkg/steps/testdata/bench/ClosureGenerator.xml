<step><type>ClosureGenerator</type><from>Orders</from>
<parent_id_field>city</parent_id_field><child_id_field>product</child_id_field><distance_field>distance</distance_field>
</step>
