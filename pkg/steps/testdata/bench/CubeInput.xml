<step><type>CubeInput</type><after>CubeOutput</after><file><name>out.cube</name></file></step>
