<step><type>TypeExitEdi2XmlStep</type>
  <often>message
  UNB+UNOC:4+SHOP+DEPOT'UNH+1+ORDERS:D:96A:UN'LIN+1++SKU-00042'QTY+21:3'UNT+4+1'UNZ+1+1'</often>
  <inputfield>message</inputfield><outputfield>xml</outputfield>
</step>
