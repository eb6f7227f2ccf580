<step>
  <type>RegexEval</type><from>Orders</from>
  <script>([A-Z]+)-(\d+)</script><matcher>product</matcher><resultfieldname>ok</resultfieldname><allowcapturegroups>Y</allowcapturegroups>
  <fields><field><name>kind</name><type>String</type></field><field><name>number</name><type>Integer</type></field></fields>
</step>
