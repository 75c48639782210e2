// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-path-switch.h"

#include "slicing-gnb-net-device.h"

#include "ns3/log.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"

#include <algorithm>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingPathSwitch");

namespace
{

/// For experiments (RFC 3692). FlowMonitor ignores it.
constexpr uint8_t END_MARKER_PROTOCOL = 253;

bool
IsHost(const IpPrefix& prefix)
{
    return prefix.length == (IsIpv6(prefix.address) ? 128 : 32);
}

} // namespace

PathSwitch::PathSwitch(UeNetDevice& ue)
    : m_ue(ue)
{
}

void
PathSwitch::Abandon()
{
    m_timeout.Cancel();
    m_switching = false;
    m_routes.clear();
    m_held.clear();
    m_forwarding.clear();
}

std::vector<IpPrefix>
PathSwitch::ListPrefixes(GnbNetDevice& from) const
{
    std::vector<IpPrefix> prefixes;
    std::set<IpBytes> networks;
    for (const auto& node : ListJoinedNodes(m_ue.GetNode()))
    {
        for (uint32_t i = 0; i < node->GetNDevices(); ++i)
        {
            for (auto prefix : GetPrefixes(node->GetDevice(i)))
            {
                if (PeekPointer(node->GetDevice(i)) == &m_ue)
                {
                    prefix.length = IsIpv6(prefix.address) ? 128 : 32;
                }
                // A UE may be joined to networks that are not reached through it.
                if (node->GetDevice(i)->GetChannel() && !IsLinkLocal(prefix.address) &&
                    from.FindUe(prefix.address) == &m_ue &&
                    networks.insert(prefix.GetNetwork()).second)
                {
                    prefixes.push_back(prefix);
                }
            }
        }
    }
    return prefixes;
}

bool
PathSwitch::Switch(GnbNetDevice& from, GnbNetDevice& to, Time timeout)
{
    Finish();
    const auto core = ListJoinedNodes(to.GetNode());
    if (std::count(core.begin(), core.end(), from.GetNode()) == 0)
    {
        NS_LOG_WARN("no core joins nodes " << from.GetNode()->GetId() << " and "
                                           << to.GetNode()->GetId());
        return false;
    }
    const auto prefixes = ListPrefixes(from);
    for (const auto& prefix : prefixes)
    {
        if (!FindAddressLike(&to, prefix.address))
        {
            Fail("a UE has been handed over to node ",
                 to.GetNode()->GetId(),
                 ", whose cell has no ",
                 IsIpv6(prefix.address) ? "IPv6" : "IPv4",
                 " address; call CoreHelper::AssignAddresses for every cell");
        }
        for (const auto& node : core)
        {
            if (!AcceptsRoutes(node, prefix.address))
            {
                Fail("node ",
                     node->GetId(),
                     " needs static routing among its routing protocols, so that a UE's path can "
                     "be switched after a handover");
            }
        }
    }

    m_switching = true;
    m_to = &to;
    m_prefixes = prefixes;
    m_forwarding.insert(from.GetNode());
    m_forwarding.erase(to.GetNode());
    to.LearnAddresses(m_ue);
    std::vector<std::pair<NextHop, IpBytes>> oldPaths;
    for (const auto& prefix : m_prefixes)
    {
        for (const auto& node : core)
        {
            const NextHop left = m_forwarding.count(node) > 0 ? NextHop() : Redirect(node, prefix);
            if (left.device && node != to.GetNode() && IsHost(prefix))
            {
                oldPaths.emplace_back(left, prefix.address);
            }
        }
    }
    for (const auto& [hop, address] : oldPaths)
    {
        const auto marker = Create<Packet>();
        m_markers.insert(marker->GetUid());
        m_awaited.insert(marker->GetUid());
        SendAlong(hop, address, END_MARKER_PROTOCOL, marker);
    }
    NS_LOG_INFO("node " << m_ue.GetNode()->GetId() << " is now routed through node "
                        << to.GetNode()->GetId() << ", behind " << oldPaths.size()
                        << " end markers");
    m_timeout =
        Simulator::Schedule(m_awaited.empty() ? Time() : timeout, &PathSwitch::Finish, this);
    return true;
}

NextHop
PathSwitch::Redirect(Ptr<Node> node, const IpPrefix& prefix)
{
    const NextHop wanted =
        node != m_to->GetNode()
            ? FindNextHop(node, FindAddressLike(m_to, prefix.address).value_or(IpBytes()))
        : IsHost(prefix)
            ? NextHop{m_to}
            : NextHop{m_to, FindAddressLike(&m_ue, prefix.address).value_or(IpBytes())};
    NextHop before = FindNextHop(node, prefix.address);
    if (before == wanted || !wanted.device)
    {
        return {};
    }
    const std::pair key(node->GetId(), prefix.GetNetwork());
    if (const auto earlier = m_routes.extract(key))
    {
        RemoveRoute(prefix, earlier.mapped());
    }
    // Where the node's own routes will do, they are left in charge.
    if (!(FindNextHop(node, prefix.address) == wanted))
    {
        AddRoute(prefix, m_routes[key] = wanted);
    }
    return before;
}

void
PathSwitch::Hold(const FlowKey& key, std::function<void()> submit)
{
    // A packet that a node of the old path has turned back is older than those of its flow that
    // came straight, and has made more hops.
    m_held.emplace(key.hopLimit, std::move(submit));
}

void
PathSwitch::EnterBackhaul(const GnbNetDevice& gnb)
{
    ++m_inBackhaul[gnb.GetNode()->GetId()];
}

void
PathSwitch::LeaveBackhaul(const GnbNetDevice& gnb)
{
    if (--m_inBackhaul[gnb.GetNode()->GetId()] == 0 && !m_switching)
    {
        EndForwarding();
    }
}

bool
PathSwitch::IsInBackhaul(const GnbNetDevice& gnb) const
{
    const auto found = m_inBackhaul.find(gnb.GetNode()->GetId());
    return found != m_inBackhaul.end() && found->second > 0;
}

void
PathSwitch::EndForwarding()
{
    for (const auto& node : std::exchange(m_forwarding, {}))
    {
        if (m_inBackhaul[node->GetId()] > 0)
        {
            m_forwarding.insert(node);
            continue;
        }
        for (const auto& prefix : m_prefixes)
        {
            Redirect(node, prefix);
        }
    }
}

bool
PathSwitch::IsEndMarker(const Packet& packet) const
{
    return m_markers.count(packet.GetUid()) > 0;
}

void
PathSwitch::TakeEndMarker(const Packet& packet)
{
    m_markers.erase(packet.GetUid());
    if (m_awaited.erase(packet.GetUid()) > 0 && m_awaited.empty())
    {
        Finish();
    }
}

void
PathSwitch::Finish()
{
    if (!m_switching)
    {
        return;
    }
    NS_LOG_INFO("node " << m_ue.GetNode()->GetId() << " gets " << m_held.size() << " held packets; "
                        << m_awaited.size() << " end markers are missing");
    m_timeout.Cancel();
    m_awaited.clear();
    m_switching = false;
    EndForwarding();
    for (const auto& [hopLimit, submit] : std::exchange(m_held, {}))
    {
        submit();
    }
}

} // namespace ns3::slicing
