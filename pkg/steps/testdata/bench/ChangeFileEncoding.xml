<step><type>ChangeFileEncoding</type><once>from | to
  orders.csv | wide.csv</once>
  <filenamefield>from</filenamefield><targetfilenamefield>to</targetfilenamefield>
  <sourceencoding>UTF-8</sourceencoding><targetencoding>UTF-16LE</targetencoding>
</step>
