<step><type>GetFilesRowsCount</type><file><name>orders.csv</name></file><rows_count_fieldname>n</rows_count_fieldname></step>
