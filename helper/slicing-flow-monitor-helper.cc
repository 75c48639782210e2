// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-flow-monitor-helper.h"

#include "ns3/config.h"
#include "ns3/double.h"
#include "ns3/ipv4.h"
#include "ns3/ipv6.h"
#include "ns3/node-list.h"
#include "ns3/object-map.h"
#include "ns3/slicing-error.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

namespace
{

struct FlowNumbering : FlowClassifier
{
    using FlowClassifier::GetNewFlowId;
};

/// Stands in for /NodeList in Config paths, with only some of its nodes.
struct ShortNodeList : Object
{
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("ns3::slicing::ShortNodeList")
                                .SetParent<Object>()
                                .AddAttribute("NodeList",
                                              "The nodes, by id.",
                                              ObjectMapValue(),
                                              MakeObjectMapAccessor(&ShortNodeList::nodes),
                                              MakeObjectMapChecker<Node>());
        return tid;
    }

    std::map<uint32_t, Ptr<Node>> nodes;
};

/// Each probe resolves Config paths to its own node, and ns-3 walks the whole node list for each,
/// which takes minutes for thousands of UEs. So the probe is shown a list of that node alone.
void
InstallProbes(FlowMonitorHelper& helper, const NodeContainer& nodes)
{
    std::vector<Ptr<Object>> roots;
    while (Config::GetRootNamespaceObjectN() > 0)
    {
        Config::UnregisterRootNamespaceObject(
            roots.emplace_back(Config::GetRootNamespaceObject(0)));
    }
    auto list = CreateObject<ShortNodeList>();
    Config::RegisterRootNamespaceObject(list);
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        list->nodes = {{(*node)->GetId(), *node}};
        helper.Install(NodeContainer(*node));
    }
    Config::UnregisterRootNamespaceObject(list);
    for (const auto& root : roots)
    {
        Config::RegisterRootNamespaceObject(root);
    }
}

template <typename Device>
std::vector<Ptr<Device>>
AllDevices()
{
    std::vector<Ptr<Device>> devices;
    for (auto node = NodeList::Begin(); node != NodeList::End(); ++node)
    {
        for (uint32_t i = 0; i < (*node)->GetNDevices(); ++i)
        {
            if (auto device = DynamicCast<Device>((*node)->GetDevice(i)))
            {
                devices.push_back(device);
            }
        }
    }
    return devices;
}

/// Finds the UE that has an address, or that the address lies behind.
class UeFinder
{
  public:
    UeFinder()
    {
        for (const auto& device : AllDevices<UeNetDevice>())
        {
            for (const auto& prefix : GetPrefixes(device))
            {
                m_ues[prefix.address] = PeekPointer(device);
            }
        }
    }

    const UeNetDevice* Find(const FlowKey& key, Direction direction)
    {
        const auto [entry, isNew] =
            m_ues.try_emplace(direction == DOWNLINK ? key.destination : key.source);
        for (auto gnb = m_gnbs.begin(); isNew && !entry->second && gnb != m_gnbs.end(); ++gnb)
        {
            entry->second = (*gnb)->FindUe(entry->first);
        }
        return entry->second;
    }

  private:
    std::vector<Ptr<GnbNetDevice>> m_gnbs{AllDevices<GnbNetDevice>()};
    std::map<IpBytes, const UeNetDevice*> m_ues;
};

/// \param sign 1 to add the packets, or -1 to take them out again
void
Add(SliceFlows& group, FlowMonitor::FlowStats stats, int64_t sign)
{
    group.txPackets += sign * stats.txPackets;
    group.rxPackets += sign * stats.rxPackets;
    group.lostPackets += sign * stats.lostPackets;
    group.rxBytes += sign * stats.rxBytes;
    group.delaySum += sign > 0 ? stats.delaySum : Time() - stats.delaySum;
    for (uint32_t bin = 0; bin < stats.delayHistogram.GetNBins(); ++bin)
    {
        const double end = stats.delayHistogram.GetBinEnd(bin);
        if (uint32_t count = stats.delayHistogram.GetBinCount(bin);
            count > 0 && (group.delays[end] += sign * count) == 0)
        {
            group.delays.erase(end);
        }
    }
}

} // namespace

std::optional<double>
SliceFlows::GetDelayPercentile(double percent) const
{
    const DelayPercentile percentile({delays.begin(), delays.end()},
                                     lostPackets - departedPackets,
                                     percent);
    return percentile.hasTail ? std::optional(percentile.delay) : std::nullopt;
}

void
SliceFlowMonitorHelper::SetLossTimer(Time timer)
{
    m_lossTimer = timer;
}

void
SliceFlowMonitorHelper::SetControllers(const std::vector<Ptr<Controller>>& controllers)
{
    m_controllers = controllers;
}

std::vector<Ptr<Controller>>
SliceFlowMonitorHelper::GetControllers() const
{
    auto controllers = m_controllers;
    for (const auto& gnb : AllDevices<GnbNetDevice>())
    {
        if (std::count(m_controllers.begin(), m_controllers.end(), gnb->GetController()) == 0)
        {
            controllers.push_back(gnb->GetController());
        }
    }
    return controllers;
}

void
SliceFlowMonitorHelper::CreateMonitor()
{
    Time bound = MilliSeconds(100);
    for (const auto& controller : GetControllers())
    {
        for (SliceId id = 0; id < controller->GetNSlices(); ++id)
        {
            bound = Min(bound, controller->GetSlice(id)->GetSla().delayBound);
        }
    }
    m_helper.SetMonitorAttribute("DelayBinWidth", DoubleValue(bound.GetSeconds() / 100));
    m_helper.SetMonitorAttribute("JitterBinWidth", DoubleValue(bound.GetSeconds() / 100));
    m_helper.SetMonitorAttribute("MaxPerHopDelay", TimeValue(m_lossTimer));
    m_monitor = m_helper.GetMonitor();
    for (auto* ipv6 = PeekPointer(m_helper.GetClassifier6());
         (ipv6->*&FlowNumbering::GetNewFlowId)() < LAST_IPV4_FLOW;)
    {
    }
    m_moved = Create<MovedPackets>(m_helper);
    // Its own start is an event, which may come after the first packets.
    m_monitor->StartRightNow();
}

Ptr<FlowMonitor>
SliceFlowMonitorHelper::Install(const NodeContainer& nodes)
{
    if (!m_monitor)
    {
        CreateMonitor();
    }
    // A second probe on a node would count each of its drops again.
    NodeContainer fresh;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const bool hasIp = (*node)->GetObject<Ipv4>() || (*node)->GetObject<Ipv6>();
        if (hasIp && m_probed.insert((*node)->GetId()).second)
        {
            fresh.Add(*node);
        }
    }
    InstallProbes(m_helper, fresh);
    m_moved->NoteProbes(fresh);
    for (const auto& device : AllDevices<UeNetDevice>())
    {
        if (m_followed.insert(PeekPointer(device)).second)
        {
            m_moved->Follow(device);
        }
    }
    return m_monitor;
}

Ptr<FlowMonitor>
SliceFlowMonitorHelper::GetMonitor() const
{
    if (!m_monitor)
    {
        Fail("FlowMonitor has not been installed");
    }
    return m_monitor;
}

std::vector<SliceFlows>
SliceFlowMonitorHelper::GetSlices()
{
    GetMonitor()->CheckForLostPackets();
    UeFinder finder;
    std::map<std::pair<std::string, Direction>, SliceFlows> groups;
    for (const auto& [id, stats] : m_monitor->GetFlowStats())
    {
        const FlowKey key = m_moved->Describe(id);
        for (auto direction : DIRECTIONS)
        {
            const UeNetDevice* ue = finder.Find(key, direction);
            if (!ue)
            {
                continue;
            }
            auto join = [&, id = id](uint32_t session) -> SliceFlows& {
                const auto& name = ue->GetUe()->GetSliceName(session);
                auto& group = groups[{name, direction}];
                group.slice = name;
                group.direction = direction;
                group.flows.push_back(id);
                return group;
            };
            SliceFlows& first = join(m_moved->GetFirstSession(id, direction, *ue));
            Add(first, stats, 1);
            for (const auto& [session, moved] : m_moved->Get(id, direction))
            {
                Add(first, moved, -1);
                Add(join(session), moved, 1);
            }
        }
    }

    // FlowMonitor is not told why a packet was dropped.
    for (const auto& controller : GetControllers())
    {
        for (SliceId id = 0; id < controller->GetNSlices(); ++id)
        {
            for (auto direction : DIRECTIONS)
            {
                const auto found = groups.find({controller->GetSlice(id)->name, direction});
                const auto* totals = controller->GetCell()->GetTotals(id, direction);
                if (found != groups.end() && totals)
                {
                    auto& group = found->second;
                    group.departedPackets =
                        std::min(group.lostPackets,
                                 group.departedPackets + totals->droppedBy[DEPARTED]);
                }
            }
        }
    }

    std::vector<SliceFlows> slices;
    slices.reserve(groups.size());
    for (auto& [key, group] : groups)
    {
        slices.push_back(std::move(group));
    }
    return slices;
}

Ptr<Node>
SliceFlowMonitorHelper::GetUeNode(FlowId flow, Direction direction) const
{
    if (GetMonitor()->GetFlowStats().count(flow) == 0)
    {
        Fail("FlowMonitor has no flow ", flow);
    }
    const UeNetDevice* ue = UeFinder().Find(m_moved->Describe(flow), direction);
    return ue ? ue->GetNode() : nullptr;
}

void
SliceFlowMonitorHelper::WriteXml(std::ostream& out) const
{
    out << "<?xml version=\"1.0\" ?>\n";
    GetMonitor()->SerializeToXmlStream(out, 0, true, true);
}

void
SliceFlowMonitorHelper::Print(std::ostream& out)
{
    constexpr auto row = "{:<14} {:<9} {:>6} {:>10} {:>10} {:>8} {:>9} {:>9}\n";
    out << fmt::format(row,
                       "slice",
                       "direction",
                       "flows",
                       "sent",
                       "received",
                       "lost",
                       "p50 ms",
                       "p99 ms");
    for (const auto& group : GetSlices())
    {
        auto percentile = [&group](double percent) -> std::string {
            auto delay = group.GetDelayPercentile(percent);
            return !delay               ? "too few"
                   : std::isinf(*delay) ? "lost"
                                        : fmt::format("{:.2f}", *delay * 1e3);
        };
        out << fmt::format(row,
                           group.slice,
                           group.direction == DOWNLINK ? "downlink" : "uplink",
                           group.flows.size(),
                           group.txPackets,
                           group.rxPackets,
                           group.lostPackets,
                           percentile(50),
                           percentile(99));
    }
}

} // namespace ns3::slicing
