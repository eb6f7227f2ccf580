<step>
  <type>RowGenerator</type>
  <limit>${ROWS}</limit>
  <fields>
    <field><name>origin</name><type>String</type><nullif>web</nullif></field></fields>
</step>
