<step>
  <type>SelectValues</type><from>Orders</from>
  <fields>
    <remove><name>note</name></remove>
    <meta><name>order_date</name><type>String</type><conversion_mask>dd/MM/yyyy</conversion_mask></meta>
    <meta><name>quantity</name><rename>items</rename><type>Number</type></meta></fields>
</step>
