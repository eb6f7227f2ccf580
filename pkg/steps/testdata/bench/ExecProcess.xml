<step><type>ExecProcess</type><rows>50</rows>
  <often>command
  true</often>
  <processfield>command</processfield><resultfieldname>output</resultfieldname><failwhennotsuccess>Y</failwhennotsuccess>
</step>
