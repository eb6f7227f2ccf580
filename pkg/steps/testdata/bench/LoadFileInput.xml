<step><type>LoadFileInput</type><file><name>orders.csv</name></file><fields><field><name>content</name></field></fields></step>
