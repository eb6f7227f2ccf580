<step>
  <type>JoinRows</type><from>Orders</from><from>Customers</from><rows>6000</rows><main>Orders</main>
  <compare><condition>
    <leftvalue>customer_id</leftvalue><function>=</function><rightvalue>customer_id_1</rightvalue>
  </condition></compare>
</step>
