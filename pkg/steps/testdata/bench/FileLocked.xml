<step><type>FileLocked</type><rows>20000</rows><from>Orders</from><filenamefield>city</filenamefield><resultfieldname>answer</resultfieldname></step>
