<step>
  <type>ScriptValueMod</type><from>Orders</from><compatible>N</compatible>
  <script>var label = quantity > 5 ? product.toLowerCase() + "/" + quantity : "few";</script>
  <fields><field><name>label</name><type>String</type></field></fields>
</step>
