<step><type>UnivariateStats</type><from>Orders</from>
<univariate_stats><source_field_name>price</source_field_name></univariate_stats>
</step>
