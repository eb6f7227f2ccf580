<step>
  <type>DetectLastRow</type><from>Orders</from><resultfieldname>last</resultfieldname>
</step>
