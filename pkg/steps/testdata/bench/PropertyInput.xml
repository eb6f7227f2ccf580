<step><type>PropertyInput</type><rows>20000</rows><file><name>orders.csv</name></file><file_type>ini</file_type><fields><field><name>key</name></field></fields></step>
