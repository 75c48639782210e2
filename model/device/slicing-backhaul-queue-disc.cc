// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-backhaul-queue-disc.h"

#include "ns3/drop-tail-queue.h"
#include "ns3/ipv4-queue-disc-item.h"
#include "ns3/ipv6-queue-disc-item.h"
#include "ns3/object-factory.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(BackhaulQueueDisc);

namespace
{

/// An item keeps its IP header apart until it is sent.
std::optional<FlowKey>
ReadKey(Ptr<QueueDiscItem> item)
{
    auto packet = item->GetPacket()->Copy();
    if (auto ipv4 = DynamicCast<Ipv4QueueDiscItem>(item))
    {
        packet->AddHeader(ipv4->GetHeader());
    }
    else if (auto ipv6 = DynamicCast<Ipv6QueueDiscItem>(item))
    {
        packet->AddHeader(ipv6->GetHeader());
    }
    return FlowKey::Read(*packet);
}

} // namespace

TypeId
BackhaulQueueDisc::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::BackhaulQueueDisc")
                            .SetParent<QueueDisc>()
                            .SetGroupName("Slicing")
                            .AddConstructor<BackhaulQueueDisc>();
    return tid;
}

BackhaulQueueDisc::BackhaulQueueDisc()
    : QueueDisc(QueueDiscSizePolicy::NO_LIMITS),
      m_exit([this](const BackhaulPacket& waiting) {
          m_ready.emplace_back(waiting);
          Run();
      })
{
}

void
BackhaulQueueDisc::SetGnb(Ptr<GnbNetDevice> gnb)
{
    m_gnb = gnb;
}

void
BackhaulQueueDisc::DoDispose()
{
    m_gnb = nullptr;
    m_ready.clear();
    QueueDisc::DoDispose();
}

bool
BackhaulQueueDisc::Hold(std::size_t index, Ptr<QueueDiscItem> item)
{
    // The gNB's BackhaulQueue is the limit, so these have none.
    while (GetNInternalQueues() <= index)
    {
        AddInternalQueue(CreateObjectWithAttributes<DropTailQueue<QueueDiscItem>>(
            "MaxSize",
            QueueSizeValue(QueueSize(QueueSizeUnit::PACKETS, UINT32_MAX))));
    }
    return GetInternalQueue(index)->Enqueue(item);
}

bool
BackhaulQueueDisc::DoEnqueue(Ptr<QueueDiscItem> item)
{
    auto key = ReadKey(item);
    auto gnb = m_gnb->GetGnb();
    UeNetDevice* device = key && key->IsUnicast() && gnb->HasBackhaulLimit()
                              ? m_gnb->FindUe(key->destination)
                              : nullptr;
    if (device && device->GetPathSwitch().IsEndMarker(*item->GetPacket()))
    {
        device = nullptr;
    }
    const uint32_t session = device ? device->ClassifyPacket(*key, DOWNLINK) : 0;
    if (const auto slice = device ? gnb->FindActiveSlice(*device->GetUe(), session) : std::nullopt)
    {
        device->NotifyClassified(item->GetPacket(), *key, DOWNLINK, session);
        if (gnb->EnterBackhaul(device->GetUe(), session, item->GetSize(), m_exit))
        {
            device->GetPathSwitch().EnterBackhaul(*m_gnb);
            return Hold(*slice + 1, item);
        }
        DropBeforeEnqueue(item, DROP_REASON_NAMES[BACKHAUL_FULL]);
        device->NotifyCellDrop(item->GetPacket());
        return false;
    }
    m_ready.emplace_back();
    return Hold(0, item);
}

Ptr<QueueDiscItem>
BackhaulQueueDisc::DoDequeue()
{
    if (m_ready.empty())
    {
        return nullptr;
    }
    auto waiting = m_ready.front();
    m_ready.pop_front();
    auto item = GetInternalQueue(waiting ? waiting->slice + 1 : 0)->Dequeue();
    if (waiting)
    {
        m_gnb->Expect(item->GetPacket()->GetUid(), *waiting);
    }
    return item;
}

bool
BackhaulQueueDisc::CheckConfig()
{
    return m_gnb && GetNQueueDiscClasses() == 0 && GetNPacketFilters() == 0;
}

void
BackhaulQueueDisc::InitializeParams()
{
}

} // namespace ns3::slicing
