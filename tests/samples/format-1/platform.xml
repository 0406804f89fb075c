<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <zone id="world" routing="Full">
    <prop id="orrery.version" value="1"/>
    <prop id="orrery.title" value="A sample of format 1"/>
    <prop id="orrery.native" value="mpi-host"/>
    <prop id="orrery.size" value="job"/>
    <prop id="nic.bandwidth" value="500MB/s"/>
    <prop id="origin:nic.bandwidth" value="assumed"/>
    <cluster id="c" prefix="n" suffix="" radical="0-3" speed="1Gf" bw="1GBps" lat="1us"/>
  </zone>
</platform>
