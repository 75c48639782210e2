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
    /// The RBs of a downlink block in a whole slot, in a cell with pre-emption.
    struct Placed
    {
        Bearer* bearer;
        Placement placement;
        int64_t slot; //!< in which it was decided
        int64_t firstSlot;
        uint32_t mcs;
        bool isExposed; //!< to puncturing; a block that is repeated or spread over slots is not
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
     */
    void Transmit(Bearer& bearer,
                  const SlotTime& slot,
                  const Placement& placement,
                  uint32_t mcs,
                  uint32_t slots,
                  double work);

    /// \return the RBs of the retransmissions that are due, counted up to a limit
    uint32_t GetNeed(MacSlice& slice, const SlotTime& slot, uint32_t limit) const;

    /// Puts the retransmissions that are due on air, oldest first. \return the RBs used
    uint32_t Retransmit(MacSlice& slice, const SlotTime& slot, Region& region, uint32_t rbs);

    /// Decodes the blocks that are on air and cannot be punctured, and sends the feedback on each.
    void Decode(Direction direction, Nanos now);

    /// \return the blocks of the slots that can still be pre-empted
    const std::vector<Placed>& GetPlaced() const
    {
        return m_placed;
    }

    /// Takes a share of its resource elements from an exposed block.
    void Puncture(const Placed& block, double share);

    /// As Decode, for the exposed blocks that were decided up to a slot.
    void DecodeExposed(int64_t lastSlot, Nanos now);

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

    /**
     * Puts RBs of a block on air, and books them and their processing.
     * \param isLast they complete its present transmission
     * \return the list in which it is to await decoding, if any
     */
    std::vector<HarqProcess>* PutOnAir(HarqProcess& process,
                                       const SlotTime& slot,
                                       const Placement& placement,
                                       uint32_t newBytes,
                                       bool isLast);
    bool IsDecoded(HarqProcess& process) const;
    /// Hands a block's outcome to the RLC and to its sender.
    void Conclude(HarqProcess& process, Nanos now);
    /// \return the first slot that can be decided with the feedback on a block of this one
    int64_t GetFeedbackSlot(Direction direction, int64_t slot) const;
    static void Await(HarqProcess& process, int64_t due, uint32_t uses);

    MacContext m_context;
    ControlChannel& m_control;
    Signalling& m_signalling;
    Nanos m_decodingDelay;
    Nanos m_wholeSlot;
    bool m_isPreempted;
    PerDirection<std::vector<HarqProcess>> m_onAir;
    std::vector<HarqProcess> m_exposed;
    std::vector<Placed> m_placed;
    PerDirection<std::deque<Feedback>> m_feedback;
    PerDirection<Decoder> m_decoders;
};

} // namespace ns3::slicing

#endif // SLICING_HARQ_H
