<step>
  <type>DataGrid</type>
  <rows>2</rows>
  <fields>
    <field><name>id</name><type>Integer</type></field></fields>
  <data><line><item>1</item></line><line><item>2</item></line></data>
</step>
