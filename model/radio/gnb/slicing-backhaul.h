// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_BACKHAUL_H
#define SLICING_BACKHAUL_H

#include "slicing-ue.h"

#include <functional>

namespace ns3::slicing
{

/**
 * The downlink backhaul of a cell: a queue for each slice, drained once a slot at the slice's share
 * of the rate. If the cell lends, slices whose share the agent left unset lend and borrow it too.
 */
class Backhaul
{
  public:
    struct Waiting;
    using Pass = std::function<void(const Waiting&)>;

    /// A packet in front of the backhaul. It stays in line whatever becomes of its UE.
    struct Waiting
    {
        Ptr<Ue> ue;
        Bearer* bearer;
        Lane* lane; //!< where it was offered
        Entry entry;
        const Pass* exit; //!< a real link that it goes on by, or null if it is then at the gNB
    };

    Backhaul(uint64_t bitsPerSecond, uint64_t queueBytes, Nanos slotLength);

    /// Calls pass for the packets of the slices that have left.
    void BeginFrame(const CellState& state, const Pass& pass);

    /// \return false if the slice's queue is full
    bool Push(const Waiting& packet);

    bool IsEmpty() const
    {
        return m_packets == 0;
    }

    /// Calls pass for each packet that crosses in one slot.
    void RunSlot(const Pass& pass);

    /// \return the share of the rate that the slice has used since the last call, over so many
    /// slots
    double TakeUse(SliceId slice, double slots);

  private:
    struct Pipe
    {
        std::deque<Waiting> queue;
        uint64_t bytes{0};
        double credit{0}; //!< bytes of the head packet that have crossed
        double rate{0};   //!< bytes a slot
        bool lends{false};
        bool active{false};
        double used{0};
    };

    /// \return the bytes of the budget that the pipe had no use for
    double Drain(Pipe& pipe, double budget, const Pass& pass);

    double m_bytesPerSlot;
    uint64_t m_queueBytes;
    double m_unallocated{0};  //!< bytes a slot that may be borrowed from no slice
    std::deque<Pipe> m_pipes; //!< by slice id
    std::vector<Pipe*> m_active;
    uint64_t m_packets{0};
};

} // namespace ns3::slicing

#endif // SLICING_BACKHAUL_H
