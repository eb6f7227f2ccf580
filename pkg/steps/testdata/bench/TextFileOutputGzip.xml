<step><type>TextFileOutput</type><from>Orders</from>
  <separator>,</separator><enclosure>"</enclosure><enclosure_fix_disabled>N</enclosure_fix_disabled><header>Y</header><compression>GZip</compression>
  <file><name>out</name><extention>csv</extention></file>
</step>
