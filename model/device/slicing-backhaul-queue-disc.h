// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_BACKHAUL_QUEUE_DISC_H
#define SLICING_BACKHAUL_QUEUE_DISC_H

#include "slicing-gnb-net-device.h"

#include "ns3/queue-disc.h"

namespace ns3::slicing
{

/**
 * Holds a cell's downlink packets at the far end of its backhaul link, in a queue for each slice,
 * and lets each slice send at its share of the gNB's BackhaulRate. The time spent here counts in
 * the slice's delay. Other packets pass at once.
 */
class BackhaulQueueDisc : public QueueDisc
{
  public:
    static TypeId GetTypeId();
    BackhaulQueueDisc();

    void SetGnb(Ptr<GnbNetDevice> gnb);

  protected:
    void DoDispose() override;

  private:
    bool DoEnqueue(Ptr<QueueDiscItem> item) override;
    Ptr<QueueDiscItem> DoDequeue() override;
    bool CheckConfig() override;
    void InitializeParams() override;

    /// \param index 0 for other traffic, or a slice's id plus 1
    bool Hold(std::size_t index, Ptr<QueueDiscItem> item);

    Ptr<GnbNetDevice> m_gnb;
    BackhaulExit m_exit;
    std::deque<std::optional<BackhaulPacket>> m_ready; //!< empty for a packet of no slice
};

} // namespace ns3::slicing

#endif // SLICING_BACKHAUL_QUEUE_DISC_H
