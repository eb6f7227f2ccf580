<step><type>JsonOutput</type><from>Orders</from>
  <operation_type>writetofile</operation_type><nrRowsInBloc>0</nrRowsInBloc><file><name>out</name></file>
  <fields><field><name>order_id</name></field><field><name>product</name></field><field><name>quantity</name></field><field><name>price</name></field><field><name>order_date</name></field><field><name>city</name></field><field><name>note</name></field></fields>
</step>
