<step><type>ExcelOutput</type><from>Orders</from><rows>60000</rows><header>Y</header>
  <file><name>out</name><extention>xls</extention></file>
</step>
