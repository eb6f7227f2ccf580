<step><type>ParquetOutput</type><from>Orders</from>
  <filename>out.parquet</filename><overrideOutput>Y</overrideOutput><compression>SNAPPY</compression>
</step>
