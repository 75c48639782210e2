// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SCHEDULER_H
#define SLICING_SCHEDULER_H

#include "slicing-ranking.h"
#include "slicing-uplink-signalling.h"

namespace ns3::slicing
{

/**
 * The gNB's queues, and its decision in each slot: it tells the ledger what each slice needs, and
 * spends each grant on repeats and then on the slice's UEs. Both directions take the same path.
 */
class Scheduler
{
  public:
    /// \param bufferBytes the memory for all downlink queues; 0 means no limit
    Scheduler(PacketCell& cell,
              const RadioParameters& parameters,
              const Carrier& carrier,
              const RadioEnvironment& environment,
              uint64_t bufferBytes);

    void AddSlice(SliceId id);

    const LinkModel& GetLinkModel(Direction direction, double target);

    Lane& GetLane(SliceId id, Direction direction)
    {
        return m_lanes[direction][id];
    }

    /// Call it after the cell's own BeginFrame.
    void BeginFrame(const CellState& state);

    /// Drops what has expired by now.
    void Expire(Nanos now);

    /// \return the RBs that a packet needs at the bearer's MCS, summed over slots
    double GetDemand(Bearer& bearer, const Entry& entry, Nanos now) const
    {
        const Lane& lane = *bearer.lane;
        const uint32_t mcs = bearer.link.GetMcs(*lane.link, *bearer.channel, now);
        return entry.bytes / m_carrier.BytesPerRb(lane.direction, mcs);
    }

    /// Queues or drops a packet that has been offered. \param slot the first that may carry it
    void Enqueue(Bearer& bearer, const Entry& entry, Nanos now, int64_t slot);

    /// Takes a bearer's packets out of the scheduler, each with its unsent bytes.
    std::vector<std::pair<Entry, uint32_t>> Recall(Bearer& bearer);

    Transmitter& GetTransmitter()
    {
        return m_transmitter;
    }

    /// \return the first slot from this one on in which there may be something to do
    int64_t NextBusySlot(int64_t slot) const
    {
        return m_busy[DOWNLINK] || m_busy[UPLINK] ? slot : std::max(slot, m_signalling.NextSlot());
    }

    void RunSlot(int64_t number);

  private:
    using Slot = Transmitter::Slot;

    bool HasMemory(const Lane& lane, uint32_t bytes) const;
    void DropExpired(Bearer& bearer, Nanos now);
    /// Sets the bearer's MCS and need for this slot. \return the need
    uint32_t Assess(Bearer& bearer, const Slot& slot);
    uint32_t GetNeed(Lane& lane, const Slot& slot);
    void Serve(Direction direction, const Slot& slot);
    void ServeLane(Lane& lane, const Slot& slot, uint32_t rbs);
    void Nominate(Lane& lane, UeOrder order, const Slot& slot);
    void ServeCandidates(const Slot& slot, uint32_t rbs);
    /// \return the RBs used
    uint32_t ServeBearer(Bearer& bearer, const Slot& slot, uint32_t rbs, uint32_t turnLength);
    /// Takes the bearers with nothing known off the backlog.
    void Prune(Lane& lane, int64_t nextSlot);

    PacketCell& m_cell;
    const RadioParameters& m_parameters;
    const Carrier& m_carrier;
    uint64_t m_bufferBytes;
    Transmitter m_transmitter;
    UplinkSignalling m_signalling;
    Ranking m_ranking;

    std::map<std::pair<Direction, double>, LinkModel> m_links; //!< by block error target
    PerDirection<std::deque<Lane>> m_lanes;
    PerDirection<std::vector<Lane*>> m_active; //!< in the order of the ledger's claims
    PerDirection<bool> m_busy{};
};

} // namespace ns3::slicing

#endif // SLICING_SCHEDULER_H
