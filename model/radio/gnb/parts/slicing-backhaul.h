// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_BACKHAUL_H
#define SLICING_BACKHAUL_H

#include "ns3/slicing-backhaul-packet.h"
#include "ns3/slicing-state.h"

#include <deque>

namespace ns3::slicing
{

/**
 * The downlink backhaul of a cell: a queue for each slice, drained once a slot at the slice's share
 * of the rate. If the cell lends, slices whose share the agent left unset lend and borrow it too.
 */
class Backhaul
{
  public:
    Backhaul(DataRate rate, uint64_t queueBytes, Nanos slotLength);

    /// Calls pass for the packets of the slices that have left.
    void Allocate(const CellState& state, const BackhaulExit& pass);

    /// \return false if the slice's queue is full
    bool Push(const BackhaulPacket& packet);

    /// Takes out the packets of a UE, but for those that a queue disc holds. \return them, in order
    std::vector<BackhaulPacket> Recall(const Ue& ue);

    bool IsEmpty() const
    {
        return m_packets == 0;
    }

    uint64_t CountPackets(SliceId slice) const
    {
        return slice < m_pipes.size() ? m_pipes[slice].queue.size() : 0;
    }

    /// Calls pass for each packet that crosses in one slot.
    void RunSlot(const BackhaulExit& pass);

    /// \return the share of the rate that the slice has used since the last call, over so many
    /// slots
    double TakeUse(SliceId slice, double slots);

  private:
    struct Pipe
    {
        std::deque<BackhaulPacket> queue;
        uint64_t bytes{0};
        double credit{0}; //!< bytes of the head packet that have crossed
        double rate{0};   //!< bytes a slot
        bool lends{false};
        bool active{false};
        double used{0};
    };

    /// \return the bytes of the budget that the pipe had no use for
    double Drain(Pipe& pipe, double budget, const BackhaulExit& pass);

    double m_bytesPerSlot;
    uint64_t m_queueBytes;
    double m_unallocated{0};  //!< bytes a slot that may be borrowed from no slice
    std::deque<Pipe> m_pipes; //!< by slice id
    std::vector<Pipe*> m_active;
    uint64_t m_packets{0};
};

} // namespace ns3::slicing

#endif // SLICING_BACKHAUL_H
