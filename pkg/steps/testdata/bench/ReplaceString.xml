<step>
  <type>ReplaceString</type><from>Orders</from>
  <fields>
    <field><in_stream_name>product</in_stream_name><use_regex>yes</use_regex>
    <replace_string>^SKU-0*</replace_string><replace_by_string>P</replace_by_string><case_sensitive>yes</case_sensitive></field>
    <field><in_stream_name>note</in_stream_name>
    <replace_string> ref </replace_string><replace_by_string> no. </replace_by_string><case_sensitive>yes</case_sensitive></field></fields>
</step>
