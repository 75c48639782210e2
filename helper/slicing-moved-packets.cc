// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-moved-packets.h"

#include "ns3/double.h"
#include "ns3/ipv4-flow-classifier.h"
#include "ns3/ipv4.h"
#include "ns3/ipv6-flow-classifier.h"
#include "ns3/ipv6.h"
#include "ns3/simulator.h"

namespace ns3::slicing
{

namespace
{

/// A packet's uid will not do, since TCP's segments and retransmissions share one.
struct MovedTag : Tag
{
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("ns3::slicing::MovedTag").SetParent<Tag>();
        return tid;
    }

    TypeId GetInstanceTypeId() const override
    {
        return GetTypeId();
    }

    uint32_t GetSerializedSize() const override
    {
        return sizeof number;
    }

    void Serialize(TagBuffer buffer) const override
    {
        buffer.WriteU64(number);
    }

    void Deserialize(TagBuffer buffer) override
    {
        number = buffer.ReadU64();
    }

    void Print(std::ostream& out) const override
    {
        out << number;
    }

    uint64_t number{0};
};

std::vector<uint64_t>
ReadTags(const Packet& packet)
{
    std::vector<uint64_t> numbers;
    for (auto tags = packet.GetByteTagIterator(); tags.HasNext();)
    {
        if (const auto item = tags.Next(); item.GetTypeId() == MovedTag::GetTypeId())
        {
            MovedTag tag;
            item.GetTag(tag);
            numbers.push_back(tag.number);
        }
    }
    return numbers;
}

template <typename Classifier>
FlowKey
DescribeWith(Ptr<FlowClassifier> any, FlowId id)
{
    const auto classifier = DynamicCast<Classifier>(any);
    const auto tuple = classifier->FindFlow(id);
    FlowKey key;
    key.source = ToIpBytes(tuple.sourceAddress);
    key.destination = ToIpBytes(tuple.destinationAddress);
    key.protocol = tuple.protocol;
    key.sourcePort = tuple.sourcePort;
    key.destinationPort = tuple.destinationPort;
    key.dscp = classifier->GetDscpCounts(id).front().first;
    return key;
}

auto
ToFiveTuple(const FlowKey& key)
{
    return std::tuple(key.source,
                      key.destination,
                      key.protocol,
                      key.sourcePort,
                      key.destinationPort);
}

} // namespace

MovedPackets::MovedPackets(FlowMonitorHelper& helper)
    : m_monitor(helper.GetMonitor()),
      m_classifier4(helper.GetClassifier()),
      m_classifier6(helper.GetClassifier6())
{
}

void
MovedPackets::Follow(Ptr<UeNetDevice> device)
{
    const Ptr<MovedPackets> self(this);
    const UeNetDevice* unowned = PeekPointer(device);
    device->TraceConnectWithoutContext("Classify",
                                       MakeBoundCallback(&NoteClassified, self, unowned));
    device->TraceConnectWithoutContext("CellDrop", MakeCallback(&MovedPackets::NoteDrop, self));
}

FlowKey
MovedPackets::Describe(FlowId id) const
{
    return id <= LAST_IPV4_FLOW ? DescribeWith<Ipv4FlowClassifier>(m_classifier4, id)
                                : DescribeWith<Ipv6FlowClassifier>(m_classifier6, id);
}

uint32_t
MovedPackets::GetFirstSession(FlowId id, Direction direction, const UeNetDevice& device) const
{
    const auto flow = m_flows.find({id, direction});
    return flow != m_flows.end()
               ? flow->second.firstSession
               : device.Classify(Describe(id), m_monitor->GetFlowStats().at(id).timeFirstTxPacket);
}

MovedPackets::BySession
MovedPackets::Get(FlowId id, Direction direction) const
{
    const auto flow = m_flows.find({id, direction});
    return flow != m_flows.end() ? flow->second.moved : BySession();
}

std::optional<FlowId>
MovedPackets::FindFlow(const FlowKey& key)
{
    const bool ipv6 = IsIpv6(key.destination);
    const auto& all = m_monitor->GetFlowStats();
    for (auto flow = all.upper_bound(m_indexed[ipv6]);
         flow != all.end() && (flow->first > LAST_IPV4_FLOW) == ipv6;
         ++flow)
    {
        m_ids[ToFiveTuple(Describe(flow->first))] = m_indexed[ipv6] = flow->first;
    }
    const auto found = m_ids.find(ToFiveTuple(key));
    return found != m_ids.end() ? std::optional(found->second) : std::nullopt;
}

void
MovedPackets::NoteClassified(Ptr<MovedPackets> self,
                             const UeNetDevice* device,
                             Ptr<const Packet> packet,
                             const FlowKey& key,
                             Direction direction,
                             uint32_t session)
{
    const auto id = self->FindFlow(key);
    if (!id)
    {
        return;
    }
    auto flow = self->m_flows.find({*id, direction});
    if (flow == self->m_flows.end())
    {
        const Flow begun{self->GetFirstSession(*id, direction, *device), {}};
        flow = self->m_flows.emplace(std::pair(*id, direction), begun).first;
    }
    if (session == flow->second.firstSession)
    {
        return;
    }
    if (self->m_tags == 0)
    {
        self->ListenForDeliveries(NodeContainer::GetGlobal());
    }
    const auto [entry, isNew] = flow->second.moved.try_emplace(session);
    if (isNew)
    {
        DoubleValue width;
        self->m_monitor->GetAttribute("DelayBinWidth", width);
        entry->second.delayHistogram.SetDefaultBinWidth(width.Get());
    }
    ++entry->second.txPackets;
    MovedTag tag;
    tag.number = self->m_tags++;
    packet->AddByteTag(tag);
    self->m_underWay[tag.number] = {*id, direction, session};
}

void
MovedPackets::NoteProbes(const NodeContainer& nodes)
{
    if (m_tags > 0)
    {
        ListenForDeliveries(nodes);
    }
}

void
MovedPackets::ListenForDeliveries(const NodeContainer& nodes)
{
    // These come after FlowMonitor's own sinks, so a flow's last delay is that of their packet.
    const Ptr<MovedPackets> self(this);
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        if (const auto ip = (*node)->GetObject<Ipv4>())
        {
            ip->TraceConnectWithoutContext(
                "LocalDeliver",
                MakeCallback(&MovedPackets::NoteDelivery<Ipv4Header>, self));
        }
        if (const auto ip = (*node)->GetObject<Ipv6>())
        {
            ip->TraceConnectWithoutContext(
                "LocalDeliver",
                MakeCallback(&MovedPackets::NoteDelivery<Ipv6Header>, self));
        }
    }
}

template <typename Book>
void
MovedPackets::Settle(const Packet& packet, Book book)
{
    for (uint64_t number : m_underWay.empty() ? std::vector<uint64_t>() : ReadTags(packet))
    {
        if (const auto entry = m_underWay.extract(number))
        {
            const auto [id, direction, session] = entry.mapped();
            book(m_flows.at({id, direction}).moved.at(session), m_monitor->GetFlowStats().at(id));
        }
    }
}

template <typename Header>
void
MovedPackets::NoteDelivery(const Header& header, Ptr<const Packet> packet, uint32_t /* interface */)
{
    Settle(*packet, [&](auto& moved, const auto& flow) {
        // The receiver may have no probe.
        if (flow.timeLastRxPacket == Simulator::Now())
        {
            ++moved.rxPackets;
            moved.rxBytes += packet->GetSize() + header.GetSerializedSize();
            moved.delaySum += flow.lastDelay;
            moved.delayHistogram.AddValue(flow.lastDelay.GetSeconds());
        }
    });
}

void
MovedPackets::NoteDrop(Ptr<const Packet> packet)
{
    Settle(*packet, [](auto& moved, const auto& /* flow */) { ++moved.lostPackets; });
}

} // namespace ns3::slicing
