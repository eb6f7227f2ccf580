<step>
  <type>ReservoirSampling</type><from>Orders</from><reservoir_sampling><sample_size>1000</sample_size><seed>1</seed></reservoir_sampling>
</step>
