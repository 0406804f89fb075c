<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd" [<!ENTITY fast "10GBps">]>
<platform version="4.1">
  <config><prop id="network/model" value="CM02"/></config>
  <zone id="world" routing="Full">
    <prop id="nic.latency" value="1us"/>
    <zone id="left" routing="Floyd">
      <host id="a" speed="1Gf,500Mf" core="2"><prop id="rack" value="1"/></host>
      <router id="r"/>
      <link id="ar" bandwidth="&fast;" latency="1us" sharing_policy="SPLITDUPLEX"/>
      <route src="a" dst="r"><link_ctn id="ar" direction="UP"/></route>
    </zone>
    <cluster id="right" prefix="n" suffix="" radical="0-2,7" speed="1Gf" bw="1GBps" lat="1us"
             bb_bw="2GBps" bb_lat="1us" router_id="gate"/>
    <link id="across" bandwidth="1GBps"/>
    <zoneRoute src="left" dst="right" gw_src="r" gw_dst="gate"><link_ctn id="across"/></zoneRoute>
  </zone>
</platform>
