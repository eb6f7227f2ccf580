<step><type>GetSubFolders</type><rows>20000</rows><from>Orders</from><foldername_dynamic>Y</foldername_dynamic><foldername_field>city</foldername_field></step>
