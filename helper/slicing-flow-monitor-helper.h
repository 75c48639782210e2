// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FLOW_MONITOR_HELPER_H
#define SLICING_FLOW_MONITOR_HELPER_H

#include "slicing-helper.h"
#include "slicing-moved-packets.h"

#include "ns3/flow-monitor-helper.h"
#include "ns3/slicing-totals.h"

#include <set>

namespace ns3::slicing
{

/// What FlowMonitor saw of one slice in one direction, from end to end.
struct SliceFlows
{
    std::string slice;
    Direction direction{DOWNLINK};
    std::vector<FlowId> flows;
    uint64_t txPackets{0};
    uint64_t rxPackets{0};
    uint64_t lostPackets{0};     //!< dropped, or missing for longer than the loss timer
    uint64_t departedPackets{0}; //!< of those, the ones whose UE or slice had left
    uint64_t rxBytes{0};
    Time delaySum;
    std::map<double, uint64_t> delays; //!< packets by the end of their bin, in seconds

    /**
     * \return the end of the percentile's bin in seconds, lost packets ranking last and counting as
     *         infinite, but for the departed; nothing if fewer than 10 packets lie beyond the
     * percentile
     */
    std::optional<double> GetDelayPercentile(double percent) const;
};

/// Installs ns-3's FlowMonitor to suit sliced cells, and groups its flows by slice.
class SliceFlowMonitorHelper
{
  public:
    /**
     * Installs the monitor on the nodes, or on all. Delay and jitter bins are a hundredth of the
     * shortest delay bound of any slice in the simulation. Call it again for nodes that come later.
     *
     * A sliced cell reports each drop when it happens, so the loss timer is off: it would count a
     * packet that is only queued as lost, and ignore its delivery.
     */
    Ptr<FlowMonitor> Install(const NodeContainer& nodes = NodeContainer::GetGlobal());

    /// Sets the loss timer before Install, for a network in which other links lose packets
    /// silently.
    void SetLossTimer(Time timer);

    /// Names, before Install, the cells that have no GnbNetDevice, so that the bins suit them too.
    void SetControllers(const std::vector<Ptr<Controller>>& controllers);

    /**
     * \return the flows from or to UEs and the networks behind them, by slice name and direction.
     * One between two UEs is in both directions, and one that changed slice in each, with the
     * packets that it sent there.
     */
    std::vector<SliceFlows> GetSlices();

    /// \return the UE whose downlink or uplink a flow crosses, or null
    Ptr<Node> GetUeNode(FlowId flow, Direction direction) const;

    /// Writes FlowMonitor's standard XML, with histograms.
    void WriteXml(std::ostream& out) const;

    /// Prints GetSlices as a table.
    void Print(std::ostream& out);

  private:
    void CreateMonitor();
    Ptr<FlowMonitor> GetMonitor() const;
    /// \return those that were named, and those of all gNB devices
    std::vector<Ptr<Controller>> GetControllers() const;

    FlowMonitorHelper m_helper;
    Ptr<FlowMonitor> m_monitor;
    Ptr<MovedPackets> m_moved;
    std::set<uint32_t> m_probed; //!< nodes
    std::set<const UeNetDevice*> m_followed;
    std::vector<Ptr<Controller>> m_controllers;
    Time m_lossTimer{Years(1)};
};

} // namespace ns3::slicing

#endif // SLICING_FLOW_MONITOR_HELPER_H
