<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="torus" prefix="node" suffix="" radical="0-4095" speed="1Gf" bw="500MBps" lat="100ns"
             topology="TORUS" topo_parameters="16,16,16"/>
  </zone>
</platform>
