<step><type>GetFileNames</type><rows>20000</rows><from>Orders</from><filefield>Y</filefield><filename_Field>city</filename_Field></step>
