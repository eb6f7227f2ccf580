<step>
  <type>ValueMapper</type><from>Orders</from>
  <field_to_use>status</field_to_use><target_field>state</target_field><non_match_default>other</non_match_default>
  <fields>
    <field><source_value>shipped</source_value><target_value>closed</target_value></field>
    <field><source_value>open</source_value><target_value>active</target_value></field></fields>
</step>
