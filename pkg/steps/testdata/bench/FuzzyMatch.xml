<step><type>FuzzyMatch</type><from>Customers</from><from>Orders</from><rows>5000</rows>
<lookupfield>name</lookupfield><mainstreamfield>product</mainstreamfield><outputmatchfield>match</outputmatchfield>
<closervalue>Y</closervalue><maximalValue>10</maximalValue>
</step>
