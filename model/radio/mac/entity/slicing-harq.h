// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_HARQ_H
#define SLICING_HARQ_H

#include "slicing-region.h"
#include "slicing-signalling.h"

namespace ns3::slicing
{

/// Takes transport blocks through their attempts: on air, decoding, and feedback.
class Harq
{
  public:
    /// A block that is on air.
    struct Attempt
    {
        HarqProcess process;
        Placement placement;
        Transmission transmission;
        int64_t slot; //!< in which it was decided
        Nanos decoded;
    };

    Harq(const MacContext& context, ControlChannel& control, Signalling& signalling);

    const Decoder& GetDecoder(Direction direction) const
    {
        return m_decoders[direction];
    }

    bool HasFreeProcess(const Bearer& bearer) const
    {
        return bearer.harq.m_busy < m_context.parameters.harqProcesses;
    }

    /// \return whether a UE that has no power for a second block is sending one in this slot
    bool IsSending(const Bearer& bearer, const SlotTime& slot) const
    {
        return bearer.harq.m_lastSlot == slot.number &&
               bearer.link.GetFullPowerRbs() < m_context.carrier.Rbs(bearer.slice->direction);
    }

    /**
     * Puts new data on air.
     * \param slots over which the block is spread, each with as many RBs
     * \param work the processing of one RB
     * \return the bytes that are no padding
     */
    uint32_t Transmit(Bearer& bearer,
                      const SlotTime& slot,
                      const Placement& placement,
                      uint32_t mcs,
                      uint32_t slots,
                      double work);

    /// \return the RBs of the retransmissions that are due, counted up to a limit
    uint32_t GetNeed(MacSlice& slice, const SlotTime& slot, uint32_t limit) const;

    /// Puts the retransmissions that are due on air, oldest first. \return the RBs used
    uint32_t Retransmit(MacSlice& slice, const SlotTime& slot, Region& region, uint32_t rbs);

    /// \return the blocks that have not been decoded, in the order of their slots
    std::vector<Attempt>& GetAttempts(Direction direction)
    {
        return m_attempts[direction];
    }

    /// Decodes the blocks that were decided up to a slot, and sends the feedback on each.
    void Decode(Direction direction, int64_t lastSlot, Nanos now);

    /// Lets the sender act on the feedback that has arrived by a slot.
    void ReceiveFeedback(Direction direction, int64_t slot)
    {
        auto& waiting = m_feedback[direction];
        for (; !waiting.empty() && waiting.front().slot <= slot; waiting.pop_front())
        {
            const Feedback& feedback = waiting.front();
            Bearer& bearer = *feedback.bearer;
            bearer.harq.m_busy -= feedback.isLast;
            if (feedback.isFirst)
            {
                bearer.link.Feedback(*bearer.slice->mcsRule, feedback.received, feedback.mcs);
            }
        }
    }

    /// Forgets a bearer's processes.
    void Cancel(Bearer& bearer);

  private:
    struct Feedback
    {
        int64_t slot; //!< the first that can be decided with it
        Bearer* bearer;
        uint32_t mcs;
        bool received;
        bool isFirst; //!< of the block's attempts
        bool isLast;
    };

    /// Books RBs and their processing. \return when the receiver has decoded them
    Nanos Occupy(const HarqProcess& process,
                 const SlotTime& slot,
                 const Placement& placement,
                 uint32_t newBytes);
    void PutOnAir(const HarqProcess& process,
                  const SlotTime& slot,
                  const Placement& placement,
                  Nanos decoded);
    bool IsDecoded(Attempt& attempt) const;
    /// Hands a block's outcome to the RLC and to its sender.
    void Conclude(Attempt& attempt, Nanos now);
    /// \return the first slot that can be decided with the feedback on a block of this one
    int64_t GetFeedbackSlot(Direction direction, int64_t slot) const;
    static void Await(HarqProcess& process, int64_t due, uint32_t uses);

    MacContext m_context;
    ControlChannel& m_control;
    Signalling& m_signalling;
    Nanos m_decodingDelay;
    Nanos m_wholeSlot;
    PerDirection<std::vector<Attempt>> m_attempts;
    PerDirection<boost::circular_buffer<Feedback>> m_feedback;
    PerDirection<Decoder> m_decoders;
};

} // namespace ns3::slicing

#endif // SLICING_HARQ_H
