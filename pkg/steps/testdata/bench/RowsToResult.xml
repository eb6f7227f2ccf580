<step><type>RowsToResult</type><from>Orders</from></step>
