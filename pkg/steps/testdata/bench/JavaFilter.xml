<step>
  <type>JavaFilter</type><from>Orders</from>
  <condition>status.equals("shipped") &amp;&amp; price * quantity &gt; 500</condition>
</step>
