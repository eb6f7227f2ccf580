<step><type>XBaseInput</type><file_dbf>orders.dbf</file_dbf></step>
