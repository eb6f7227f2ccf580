<step><type>SplitFieldToRows3</type><from>Orders</from>
<splitfield>product</splitfield><delimiter>-</delimiter><newfield>part</newfield>
</step>
