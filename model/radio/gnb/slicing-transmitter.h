// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TRANSMITTER_H
#define SLICING_TRANSMITTER_H

#include "slicing-bearer.h"

#include "ns3/slicing-radio-environment.h"

namespace ns3::slicing
{

/**
 * Sends transport blocks over the air, and decides what becomes of their packets: block errors,
 * HARQ with chase combining, and delivery in order.
 */
class Transmitter
{
  public:
    /// A slot in one direction.
    struct Slot
    {
        int64_t number;
        Nanos decided;
        Nanos onAir;
        const SlotFormat* format;
    };

    Transmitter(PacketCell& cell,
                const RadioParameters& parameters,
                const Carrier& carrier,
                const RadioEnvironment& environment);

    /// Sends new data at the bearer's MCS. \return the bytes of packets that were sent
    uint32_t Send(Bearer& bearer, const Slot& slot, uint32_t rbs);

    /// \return the RBs of the repeats that are due, counted up to a limit
    static uint32_t RepeatNeed(const Lane& lane, const Slot& slot, uint32_t limit);

    /// Sends the repeats that are due, oldest first. \return the RBs used
    uint32_t Repeat(Lane& lane, const Slot& slot, uint32_t rbs);

    /// Drops a packet that is in no queue or block.
    void Drop(Bearer& bearer,
              const Entry& entry,
              uint32_t unsentBytes,
              Nanos time,
              DropReason reason);

    /// Drops the packet at the head of the queue.
    void DropHead(Bearer& bearer, Nanos time, DropReason reason);

    /// Empties a bearer's blocks and queue. \return its packets in order, each with its unsent
    /// bytes
    static std::vector<std::pair<Entry, uint32_t>> Recall(Bearer& bearer);

  private:
    /// Books RBs and their processing. \return when the receiver has decoded them
    Nanos Charge(Bearer& bearer,
                 const Slot& slot,
                 uint32_t rbs,
                 const Block& block,
                 uint32_t newBytes);
    /// Draws the outcome of an attempt that ends in this slot.
    bool Decode(Bearer& bearer, const Slot& slot, Block& block) const;
    /// Queues a failed block for a repeat, or gives it up.
    void Retry(Bearer& bearer, const Slot& slot, Block& block) const;
    /// Hands on the packets of the blocks that no pending one is ahead of.
    void Release(Bearer& bearer, Nanos now);
    void Finish(Bearer& bearer, const Entry& entry, Nanos now, Nanos decoded);

    PacketCell& m_cell;
    const RadioParameters& m_parameters;
    const RadioEnvironment& m_environment;
    Nanos m_slotLength;
    Nanos m_decodingDelay;
};

} // namespace ns3::slicing

#endif // SLICING_TRANSMITTER_H
