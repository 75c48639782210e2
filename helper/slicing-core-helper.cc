// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-core-helper.h"

#include "ns3/boolean.h"
#include "ns3/ipv4-list-routing-helper.h"
#include "ns3/ipv4-static-routing-helper.h"
#include "ns3/ipv6-static-routing-helper.h"
#include "ns3/simulation-singleton.h"
#include "ns3/slicing-error.h"
#include "ns3/string.h"
#include "ns3/traffic-control-layer.h"

namespace ns3::slicing
{

namespace
{

const DataRate IDEAL_LINK_RATE(1000000000000000);

/// The cells that all helpers have linked, since no two may have the same addresses.
struct LinkedCells
{
    uint32_t count{0};
};

/// Calls assign(ip, interface, index) for each device of the cell that has no interface yet.
template <typename Ip, typename Assign>
void
ForEachNewInterface(Ptr<NetDevice> gnb, Assign assign)
{
    if (!DynamicCast<GnbNetDevice>(gnb))
    {
        Fail("addresses are assigned to a cell through its GnbNetDevice");
    }
    auto channel = gnb->GetChannel();
    for (uint32_t index = 0; index < channel->GetNDevices(); ++index)
    {
        auto device = channel->GetDevice(index);
        auto ip = device->GetNode()->GetObject<Ip>();
        if (!ip)
        {
            Fail("node ",
                 device->GetNode()->GetId(),
                 " has no ",
                 Ip::GetTypeId().GetName(),
                 "; install an Internet stack first");
        }
        if (ip->GetInterfaceForDevice(device) < 0)
        {
            assign(ip, ip->AddInterface(device), index);
        }
    }
}

/// \return the static routing of a node, where the routes of this helper go
template <typename Helper, typename Ip>
auto
RoutingOf(Ptr<Ip> ip)
{
    auto routing = Helper().GetStaticRouting(ip);
    if (!routing)
    {
        Fail("node ",
             ip->template GetObject<Node>()->GetId(),
             " needs static routing among its routing protocols");
    }
    return routing;
}

void
RemoveQueueDisc(Ptr<NetDevice> device)
{
    auto layer = device->GetNode()->GetObject<TrafficControlLayer>();
    if (layer->GetRootQueueDiscOnDevice(device))
    {
        layer->DeleteRootQueueDiscOnDevice(device);
    }
}

void
RoutePrefix(Ptr<NetDevice> device, const IpPrefix& prefix)
{
    const auto ue = DynamicCast<UeNetDevice>(device);
    const auto gnb = ue ? ue->GetAnchor() : nullptr;
    const auto own = gnb ? FindAddressLike(ue, prefix.address) : std::nullopt;
    const auto cell = gnb ? FindAddressLike(gnb, prefix.address) : std::nullopt;
    if (!own || !cell)
    {
        Fail("a network is routed behind a UeNetDevice, once its cell has addresses of that IP "
             "version");
    }
    for (const auto& node : ListJoinedNodes(gnb->GetNode()))
    {
        const NextHop hop = node == gnb->GetNode() ? NextHop{gnb, *own} : FindNextHop(node, *cell);
        if (!hop.device || FindNextHop(node, prefix.address) == hop)
        {
            continue;
        }
        if (!AcceptsRoutes(node, prefix.address))
        {
            Fail("node ", node->GetId(), " needs static routing among its routing protocols");
        }
        AddRoute(prefix, hop);
    }
}

void
InstallMissingStack(Ptr<Node> node, const Ipv4RoutingHelper& routing)
{
    if (!node->GetObject<Ipv4>())
    {
        InternetStackHelper stack;
        stack.SetIpv6StackInstall(false);
        stack.SetRoutingHelper(routing);
        stack.Install(node);
    }
}

bool
AreLinked(Ptr<Node> gnb, Ptr<Node> server)
{
    for (uint32_t i = 0; i < gnb->GetNDevices(); ++i)
    {
        const auto device = gnb->GetDevice(i);
        const auto link = device->IsPointToPoint() ? device->GetChannel() : nullptr;
        for (std::size_t end = 0; link && end < link->GetNDevices(); ++end)
        {
            if (link->GetDevice(end) != device && link->GetDevice(end)->GetNode() == server)
            {
                return true;
            }
        }
    }
    return false;
}

} // namespace

CoreHelper::CoreHelper()
{
    m_link.SetQueue("ns3::DropTailQueue", "MaxSize", StringValue("1000000p"));
    SetDataRate(IDEAL_LINK_RATE);
    SetDelay(Seconds(0));
}

void
CoreHelper::SetDelay(Time delay)
{
    if (delay.IsStrictlyNegative())
    {
        Fail("the core's delay is ", delay.As(Time::MS), ", but cannot be negative");
    }
    m_delay = delay;
    m_link.SetChannelAttribute("Delay", TimeValue(delay));
}

void
CoreHelper::SetDataRate(DataRate rate)
{
    if (rate.GetBitRate() == 0)
    {
        Fail("the core's links need a rate above 0; without SetDataRate they have no limit");
    }
    m_rate = rate;
    m_link.SetDeviceAttribute("DataRate", DataRateValue(rate));
}

void
CoreHelper::Install(Ptr<Node> server, const NetDeviceContainer& gnbs)
{
    if (!server)
    {
        Fail("the core needs a node as its server");
    }
    // A list has room for the HostRouting of a path switch.
    Ipv4ListRoutingHelper list;
    list.Add(Ipv4StaticRoutingHelper(), 0);
    InstallMissingStack(server, list);
    for (auto device = gnbs.Begin(); device != gnbs.End(); ++device)
    {
        const auto gnb = DynamicCast<GnbNetDevice>(*device);
        if (!gnb)
        {
            Fail("the core is linked to cells through their GnbNetDevices, from InstallGnbs");
        }
        InstallMissingStack(gnb->GetNode(), list);
        const auto channel = gnb->GetChannel();
        for (std::size_t i = 1; i < channel->GetNDevices(); ++i)
        {
            InstallMissingStack(channel->GetDevice(i)->GetNode(), Ipv4StaticRoutingHelper());
        }

        const auto ip = gnb->GetNode()->GetObject<Ipv4>();
        const int32_t interface = ip->GetInterfaceForDevice(gnb);
        if (interface < 0)
        {
            AddCell(server, gnb);
        }
        else if (ip->GetNAddresses(interface) > 0 && AreLinked(gnb->GetNode(), server))
        {
            const auto subnet = ip->GetAddress(interface, 0);
            AssignAddresses(gnb, subnet.GetLocal(), subnet.GetMask());
        }
        else
        {
            Fail("cell ",
                 gnb->GetController()->GetCellId(),
                 " has its IPv4 addresses already, and no link to node ",
                 server->GetId(),
                 ". CoreHelper::Install gives a cell one server: link others to that one, or build "
                 "a core of your own");
        }
    }
}

void
CoreHelper::AddCell(Ptr<Node> server, Ptr<GnbNetDevice> gnb)
{
    const uint32_t number = SimulationSingleton<LinkedCells>::Get()->count++;
    const Ipv4Address network(Ipv4Address("10.1.0.0").Get() + (number << 16));
    const Ipv4Mask mask("255.255.0.0");
    AssignAddresses(gnb, network, mask);

    const auto link = m_link.Install(server, gnb->GetNode());
    const Ipv4Address linkNetwork(Ipv4Address("172.16.0.0").Get() + 4 * number);
    const auto ends = Ipv4AddressHelper(linkNetwork, "255.255.255.252").Assign(link);
    // ns-3's default queue disc would drop the packets of one slice for the sake of another.
    RemoveQueueDisc(link.Get(0));
    RemoveQueueDisc(link.Get(1));
    RoutingOf<Ipv4StaticRoutingHelper>(ends.Get(0).first)
        ->AddNetworkRouteTo(network, mask, ends.GetAddress(1), ends.Get(0).second);
    RoutingOf<Ipv4StaticRoutingHelper>(ends.Get(1).first)
        ->SetDefaultRoute(ends.GetAddress(0), ends.Get(1).second);
    const auto cell = gnb->GetGnb();
    if (!m_delay.IsZero())
    {
        cell->SetAttribute("CoreDelay", TimeValue(m_delay));
    }
    // Over an ideal link, it is all one whether packets wait before it or in the gNB.
    if (cell->HasBackhaulLimit() && (!m_delay.IsZero() || m_rate < IDEAL_LINK_RATE))
    {
        InstallBackhaul(link.Get(0), gnb);
    }
}

void
CoreHelper::AssignAddresses(Ptr<NetDevice> gnb, Ipv4Address network, Ipv4Mask mask)
{
    auto addressOf = [&](uint32_t index) {
        return Ipv4Address(network.CombineMask(mask).Get() + index + 1);
    };
    ForEachNewInterface<Ipv4>(gnb, [&](Ptr<Ipv4> ip, uint32_t interface, uint32_t index) {
        if (index + 1 >= mask.GetInverse())
        {
            Fail("subnet ",
                 network,
                 "/",
                 mask.GetPrefixLength(),
                 " is too small for its cell's UEs");
        }
        ip->AddAddress(interface, Ipv4InterfaceAddress(addressOf(index), mask));
        ip->SetUp(interface);
        if (index > 0)
        {
            RoutingOf<Ipv4StaticRoutingHelper>(ip)->SetDefaultRoute(addressOf(0), interface);
        }
    });
}

void
CoreHelper::AssignAddresses(Ptr<NetDevice> gnb, Ipv6Address network)
{
    auto addressOf = [&network](Ptr<NetDevice> device) {
        return Ipv6Address::MakeAutoconfiguredAddress(device->GetAddress(), network);
    };
    ForEachNewInterface<Ipv6>(gnb, [&](Ptr<Ipv6> ip, uint32_t interface, uint32_t index) {
        // Going up makes the link-local address, which ns-3's scripts expect to be the first.
        ip->SetUp(interface);
        ip->AddAddress(
            interface,
            Ipv6InterfaceAddress(addressOf(ip->GetNetDevice(interface)), Ipv6Prefix(64)));
        if (index > 0)
        {
            RoutingOf<Ipv6StaticRoutingHelper>(ip)->SetDefaultRoute(addressOf(gnb), interface);
        }
        else
        {
            ip->SetAttribute("IpForward", BooleanValue(true));
        }
    });
}

void
CoreHelper::RouteBehind(Ptr<NetDevice> ue, Ipv4Address network, Ipv4Mask mask)
{
    RoutePrefix(ue, {ToIpBytes(network), static_cast<uint8_t>(mask.GetPrefixLength())});
}

void
CoreHelper::RouteBehind(Ptr<NetDevice> ue, Ipv6Address network, uint8_t prefixLength)
{
    RoutePrefix(ue, {ToIpBytes(network), prefixLength});
    ue->GetNode()->GetObject<Ipv6>()->SetAttribute("IpForward", BooleanValue(true));
}

Ptr<BackhaulQueueDisc>
CoreHelper::InstallBackhaul(Ptr<NetDevice> sender, Ptr<NetDevice> gnb)
{
    auto layer = sender->GetNode()->GetObject<TrafficControlLayer>();
    if (!layer || !DynamicCast<GnbNetDevice>(gnb))
    {
        Fail("a backhaul needs a sender with an Internet stack, and a GnbNetDevice");
    }
    auto disc = CreateObject<BackhaulQueueDisc>();
    disc->SetGnb(DynamicCast<GnbNetDevice>(gnb));
    DynamicCast<GnbNetDevice>(gnb)->GetGnb()->OfferAheadOfCore();
    RemoveQueueDisc(sender);
    layer->SetRootQueueDiscOnDevice(sender, disc);
    return disc;
}

} // namespace ns3::slicing
