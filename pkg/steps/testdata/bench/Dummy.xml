<step><type>Dummy</type><from>Orders</from></step>
