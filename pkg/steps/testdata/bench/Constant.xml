<step>
  <type>Constant</type><from>Orders</from>
  <fields>
    <field><name>origin</name><type>String</type><nullif>web</nullif></field>
    <field><name>rate</name><type>Number</type><nullif>1.5</nullif></field></fields>
</step>
