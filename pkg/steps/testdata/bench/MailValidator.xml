<step>
  <type>MailValidator</type><from>Orders</from>
  <emailfield>product</emailfield><resultfieldname>valid</resultfieldname>
</step>
