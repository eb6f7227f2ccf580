<step><type>PropertyOutput</type><from>Orders</from><keyfield>order_id</keyfield><valuefield>note</valuefield><file><name>out</name></file></step>
