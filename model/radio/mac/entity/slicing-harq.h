// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_HARQ_H
#define SLICING_HARQ_H

#include "slicing-mac-slice.h"

#include "ns3/slicing-ledger.h"
#include "ns3/slicing-processing-pool.h"
#include "ns3/slicing-radio-environment.h"

namespace ns3::slicing
{

/// What the MAC works with. The gNB owns it all.
struct MacContext
{
    const RadioParameters& parameters;
    const Carrier& carrier;
    const RadioEnvironment& environment;
    Ledger& ledger;
    ProcessingPool& processing;
    CellMeters& meters;
};

/// Takes transport blocks through their attempts: on air, decoding, and feedback.
class Harq
{
  public:
    explicit Harq(const MacContext& context);

    const Decoder& GetDecoder(Direction direction) const
    {
        return m_decoders[direction];
    }

    bool HasFreeProcess(const Bearer& bearer) const
    {
        return bearer.harq.m_busy < m_context.parameters.harqProcesses;
    }

    /// Puts new data on air at the bearer's MCS. \return the bytes that are no padding
    uint32_t Transmit(Bearer& bearer, const SlotTime& slot, uint32_t rbs);

    /// \return the RBs of the retransmissions that are due, counted up to a limit
    static uint32_t GetNeed(const MacSlice& slice, const SlotTime& slot, uint32_t limit);

    /// Puts the retransmissions that are due on air, oldest first. \return the RBs used
    uint32_t Retransmit(MacSlice& slice, const SlotTime& slot, uint32_t rbs);

    /// Decodes the blocks that are on air, and acts on each outcome.
    void Decode(const SlotTime& slot);

    /// Forgets a bearer's processes.
    static void Cancel(Bearer& bearer);

  private:
    struct Attempt
    {
        HarqProcess process;
        Nanos decoded;
    };

    /// Books RBs and their processing. \return when the receiver has decoded them
    Nanos Occupy(const HarqProcess& process, const SlotTime& slot, uint32_t rbs, uint32_t newBytes);
    bool IsDecoded(HarqProcess& process, const SlotTime& slot) const;
    void Feedback(Attempt& attempt, bool received, const SlotTime& slot) const;

    MacContext m_context;
    PerDirection<Decoder> m_decoders;
    Nanos m_decodingDelay;
    std::vector<Attempt> m_onAir;
};

} // namespace ns3::slicing

#endif // SLICING_HARQ_H
