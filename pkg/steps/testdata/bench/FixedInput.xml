<step><type>FixedInput</type><filename>orders.csv</filename><line_feed>Y</line_feed><line_width>200</line_width><fields>
  <field><name>a</name><type>String</type><width>5</width></field>
  <field><name>b</name><type>String</type><width>5</width></field>
  <field><name>c</name><type>String</type><width>10</width></field>
  <field><name>d</name><type>String</type><width>8</width></field>
  <field><name>e</name><type>String</type><width>6</width></field>
</fields></step>
