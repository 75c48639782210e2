// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CORE_HELPER_H
#define SLICING_CORE_HELPER_H

#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/ipv6-address.h"
#include "ns3/point-to-point-helper.h"
#include "ns3/slicing-backhaul-queue-disc.h"

namespace ns3::slicing
{

/**
 * Gives cells their addresses, and links them to a server. Install makes a whole simple core; the
 * static functions are its steps, for a core of the user's own. Install the UEs first.
 */
class CoreHelper
{
  public:
    /**
     * The links start out ideal: no delay, no loss and no time to transmit. The cell's counts and
     * delays are then those of FlowMonitor.
     */
    CoreHelper();

    /// Install also makes this each cell's CoreDelay, so that it counts against the SLAs.
    void SetDelay(Time delay);
    void SetDataRate(DataRate rate);

    /**
     * Links the server to each gNB point to point, over IPv4. Nodes without an Internet stack get
     * one without global routing. Cells get 10.1.0.0/16, 10.2.0.0/16 and so on, and links are taken
     * from 172.16.0.0/12. Called again for a cell, it takes in the UEs that have been installed
     * since. A cell has one server.
     */
    void Install(Ptr<Node> server, const NetDeviceContainer& gnbs);

    /**
     * Gives the gNB and then its UEs the addresses of a subnet, and each UE a default route. Called
     * again, it does so for the UEs that have been installed since.
     */
    static void AssignAddresses(Ptr<NetDevice> gnb, Ipv4Address network, Ipv4Mask mask);
    /// The same for an IPv6 network with a prefix of 64 bits. It turns on forwarding at the gNB.
    static void AssignAddresses(Ptr<NetDevice> gnb, Ipv6Address network);

    /**
     * Routes a network that lies behind a UE: its gNB sends it to the UE, and the core to that gNB.
     * Call it once the core has its routes. A core made by Install needs it, global routing or not.
     */
    static void RouteBehind(Ptr<NetDevice> ue, Ipv4Address network, Ipv4Mask mask);
    /// The same for IPv6. It turns on forwarding at the UE.
    static void RouteBehind(Ptr<NetDevice> ue, Ipv6Address network, uint8_t prefixLength = 64);

    /**
     * Puts a BackhaulQueueDisc on the device that sends towards the gNB. Without one, a
     * BackhaulRate is enforced as packets reach the gNB. Call it before installing FlowMonitor.
     */
    static Ptr<BackhaulQueueDisc> InstallBackhaul(Ptr<NetDevice> sender, Ptr<NetDevice> gnb);

  private:
    /// Gives a cell the next subnet, and its link to the server.
    void AddCell(Ptr<Node> server, Ptr<GnbNetDevice> gnb);

    PointToPointHelper m_link;
    Time m_delay;
    DataRate m_rate;
};

} // namespace ns3::slicing

#endif // SLICING_CORE_HELPER_H
