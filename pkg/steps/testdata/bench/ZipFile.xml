<step><type>ZipFile</type><once>from | to
  orders.csv | orders.zip</once>
  <sourcefilenamefield>from</sourcefilenamefield><targetfilenamefield>to</targetfilenamefield><overwritezipentry>Y</overwritezipentry>
</step>
