// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-harq.h"

#include "ns3/log.h"

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingHarq");

namespace
{

uint32_t
GetRbsOwed(const HarqProcess& process, const SlotFormat& format)
{
    return (process.usesOwed + format.UsesPerRb() - 1) / format.UsesPerRb();
}

} // namespace

Harq::Harq(const MacContext& context)
    : m_context(context),
      m_decoders{Decoder(context.parameters, context.carrier, DOWNLINK),
                 Decoder(context.parameters, context.carrier, UPLINK)},
      m_decodingDelay(context.parameters.decodingDelay.GetNanoSeconds())
{
}

inline Nanos
Harq::Occupy(const HarqProcess& process, const SlotTime& slot, uint32_t rbs, uint32_t newBytes)
{
    const MacSlice& slice = *process.bearer->slice;
    UeChannel& channel = *process.bearer->channel;
    const std::size_t claim = slice.statistics->claim;
    const double work = rbs * m_context.processing.Work(process.block.mcs);
    m_context.ledger.Claims(slice.direction)[claim].servedBytes += newBytes;
    m_context.meters.Transmit(*slice.statistics,
                              {slot.decided,
                               slice.id,
                               slice.direction,
                               channel.GetId(),
                               rbs,
                               process.block.mcs,
                               process.block.bytes,
                               process.attempts + 1},
                              newBytes,
                              work);
    channel.Occupy(slice.direction, {rbs});
    const Nanos length = m_context.carrier.SlotLength();
    const double slots = m_context.processing.GetAccount(claim).Spend(work);
    return slot.onAir + length + m_decodingDelay +
           static_cast<Nanos>(slots * static_cast<double>(length));
}

uint32_t
Harq::Transmit(Bearer& bearer, const SlotTime& slot, uint32_t rbs)
{
    const TransportBlock block{bearer.mcs,
                               slot.format->Bytes(bearer.mcs, rbs),
                               rbs * slot.format->UsesPerRb()};
    const uint32_t room = block.bytes - std::min(block.bytes, bearer.slice->blockHeader);
    bearer.status.Pad(room - std::min<uint64_t>(room, bearer.rlc.GetQueuedBytes()), bearer.rlc);
    const HarqProcess process{&bearer, bearer.rlc.Pull(room), block, slot.number};
    m_onAir.push_back({process, Occupy(process, slot, rbs, process.pdu.bytes)});
    return process.pdu.bytes;
}

uint32_t
Harq::GetNeed(const MacSlice& slice, const SlotTime& slot, uint32_t limit)
{
    uint32_t need = 0;
    for (auto process = slice.retransmissions.begin();
         process != slice.retransmissions.end() && process->due <= slot.number && need < limit;
         ++process)
    {
        need += GetRbsOwed(*process, *slot.format);
    }
    return need;
}

uint32_t
Harq::Retransmit(MacSlice& slice, const SlotTime& slot, uint32_t rbs)
{
    auto& pool = m_context.processing;
    auto& waiting = slice.retransmissions;
    uint32_t used = 0;
    for (; !waiting.empty() && waiting.front().due <= slot.number; waiting.pop_front())
    {
        HarqProcess& process = waiting.front();
        const uint32_t owed = GetRbsOwed(process, *slot.format);
        const uint32_t given =
            pool.GetAccount(slice.statistics->claim)
                .Afford(std::min(owed, rbs - used), pool.Work(process.block.mcs));
        const Nanos decoded = given > 0 ? Occupy(process, slot, given, 0) : 0;
        used += given;
        if (given < owed)
        {
            process.usesOwed -= given * slot.format->UsesPerRb();
            break;
        }
        m_onAir.push_back({process, decoded});
    }
    return used;
}

inline bool
Harq::IsDecoded(HarqProcess& process, const SlotTime& slot) const
{
    const Bearer& bearer = *process.bearer;
    const Direction direction = bearer.slice->direction;
    process.block.sinr += bearer.channel->GetSinr(direction, slot.onAir);
    const double rate = m_decoders[direction].GetErrorRate(process.block);
    return rate == 0 || Random(m_context.environment.GetSeed(),
                               BLOCK_DRAWS,
                               bearer.channel->GetId(),
                               bearer.key,
                               slot.number,
                               process.firstSlot)
                                .Uniform() >= rate;
}

inline void
Harq::Feedback(Attempt& attempt, bool received, const SlotTime& slot) const
{
    HarqProcess& process = attempt.process;
    Bearer& bearer = *process.bearer;
    if (++process.attempts == 1)
    {
        bearer.link.Feedback(*bearer.slice->mcsRule, received);
        ++bearer.harq.m_busy;
    }
    if (received || process.pdu.bytes == 0 || process.attempts == m_context.parameters.harqAttempts)
    {
        --bearer.harq.m_busy;
        if (process.pdu.bytes > 0)
        {
            bearer.rlc.Receive(process.pdu, !received, slot.decided, attempt.decoded);
        }
        return;
    }
    NS_LOG_DEBUG("slot " << slot.number << ": attempt " << process.attempts << " of UE "
                         << bearer.channel->GetId() << " fails at MCS " << process.block.mcs);
    process.usesOwed = process.block.uses;
    process.due = slot.number + m_context.parameters.harqRoundTrip;
    bearer.slice->retransmissions.push_back(process);
}

void
Harq::Decode(const SlotTime& slot)
{
    for (Attempt& attempt : m_onAir)
    {
        Feedback(attempt, IsDecoded(attempt.process, slot), slot);
    }
    m_onAir.clear();
}

void
Harq::Cancel(Bearer& bearer)
{
    if (std::exchange(bearer.harq.m_busy, 0) > 0)
    {
        auto& waiting = bearer.slice->retransmissions;
        waiting.erase(std::remove_if(waiting.begin(),
                                     waiting.end(),
                                     [&bearer](const auto& one) { return one.bearer == &bearer; }),
                      waiting.end());
    }
}

} // namespace ns3::slicing
