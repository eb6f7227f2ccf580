<step><type>XMLJoin</type>
  <once>whole
  &lt;orders/></once>
  <often>part
  &lt;order id="7">SKU-00042&lt;/order></often>
  <targetXMLstep>Once</targetXMLstep><targetXMLfield>whole</targetXMLfield><targetXPath>/orders</targetXPath>
  <sourceXMLstep>Often</sourceXMLstep><sourceXMLfield>part</sourceXMLfield><valueXMLfield>joined</valueXMLfield>
</step>
