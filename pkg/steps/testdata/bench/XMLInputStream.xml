<step><type>XMLInputStream</type><after>XMLOutput</after><filename>out</filename>
  <includeXmlDataNameField>Y</includeXmlDataNameField><xmlDataNameField>name</xmlDataNameField>
  <includeXmlDataValueField>Y</includeXmlDataValueField><xmlDataValueField>value</xmlDataValueField>
</step>
