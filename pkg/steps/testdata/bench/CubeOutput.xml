<step><type>CubeOutput</type><from>Orders</from><file><name>out.cube</name></file></step>
