<step><type>TypeExitExcelWriterStep</type><from>Orders</from><header>Y</header>
  <file><name>out</name><extention>xlsx</extention><if_file_exists>new</if_file_exists></file>
</step>
