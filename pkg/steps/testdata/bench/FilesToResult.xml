<step><type>FilesToResult</type><from>Orders</from><rows>30000</rows><filename_field>product</filename_field></step>
