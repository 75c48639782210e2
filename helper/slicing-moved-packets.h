// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_MOVED_PACKETS_H
#define SLICING_MOVED_PACKETS_H

#include "ns3/flow-monitor-helper.h"
#include "ns3/slicing-ue-net-device.h"

#include <map>
#include <tuple>

namespace ns3::slicing
{

/// ns-3 numbers IPv4 and IPv6 flows alike from 1, and would merge their statistics.
constexpr FlowId LAST_IPV4_FLOW = 1000000;

/**
 * FlowMonitor knows flows, and a flow belongs to the slice that it began in. This counts, as
 * FlowMonitor does, the packets that a later rule or another DSCP sent through another slice.
 */
class MovedPackets : public SimpleRefCount<MovedPackets>
{
  public:
    /// The packets of a flow in one direction, by the UE's session.
    using BySession = std::map<uint32_t, FlowMonitor::FlowStats>;

    explicit MovedPackets(FlowMonitorHelper& helper);

    /// Watches a UE. It costs nothing while the UE has one slice.
    void Follow(Ptr<UeNetDevice> device);
    /// Call it when nodes have been given probes.
    void NoteProbes(const NodeContainer& nodes);

    /// \return the key of most of a flow's packets
    FlowKey Describe(FlowId id) const;

    /// \return the session that a flow of this UE began in
    uint32_t GetFirstSession(FlowId id, Direction direction, const UeNetDevice& device) const;

    /// \return the flow's packets in other sessions than its first
    BySession Get(FlowId id, Direction direction) const;

  private:
    struct Flow
    {
        uint32_t firstSession;
        BySession moved;
    };

    using FiveTuple = std::tuple<IpBytes, IpBytes, uint8_t, uint16_t, uint16_t>;

    std::optional<FlowId> FindFlow(const FlowKey& key);
    static void NoteClassified(Ptr<MovedPackets> self,
                               const UeNetDevice* device,
                               Ptr<const Packet> packet,
                               const FlowKey& key,
                               Direction direction,
                               uint32_t session);
    void ListenForDeliveries(const NodeContainer& nodes);
    template <typename Header>
    void NoteDelivery(const Header& header, Ptr<const Packet> packet, uint32_t interface);
    void NoteDrop(Ptr<const Packet> packet);
    /// Calls book(statistics, flow) for each direction in which a packet was moved, once.
    template <typename Book>
    void Settle(const Packet& packet, Book book);

    Ptr<FlowMonitor> m_monitor;
    Ptr<FlowClassifier> m_classifier4;
    Ptr<FlowClassifier> m_classifier6;
    std::map<FiveTuple, FlowId> m_ids;
    std::array<FlowId, 2> m_indexed{0, LAST_IPV4_FLOW}; //!< the last in m_ids, of each IP version
    std::map<std::pair<FlowId, Direction>, Flow> m_flows;
    std::map<uint64_t, std::tuple<FlowId, Direction, uint32_t>> m_underWay; //!< by their tags
    uint64_t m_tags{0};
};

} // namespace ns3::slicing

#endif // SLICING_MOVED_PACKETS_H
