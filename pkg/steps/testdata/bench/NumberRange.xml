<step>
  <type>NumberRange</type><from>Orders</from>
  <inputField>price</inputField><outputField>band</outputField><fallBackValue>dear</fallBackValue><rules>
    <rule><lower_bound>0</lower_bound><upper_bound>100</upper_bound><value>cheap</value></rule>
    <rule><lower_bound>100</lower_bound><upper_bound>800</upper_bound><value>fair</value></rule></rules>
</step>
