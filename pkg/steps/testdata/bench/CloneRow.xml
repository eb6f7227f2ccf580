<step>
  <type>CloneRow</type><from>Orders</from><nrclones>1</nrclones><addclonenum>Y</addclonenum><clonenumfield>copy</clonenumfield>
</step>
