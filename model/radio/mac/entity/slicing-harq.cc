// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-harq.h"

#include "ns3/log.h"

#include <utility>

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

bool
MayGo(const HarqProcess& process, const SlotTime& slot)
{
    Bearer& bearer = *process.bearer;
    bearer.link.Update(*bearer.slice->mcsRule, *bearer.channel, slot.decided);
    return bearer.link.GetSinr() > 0 && (process.announced || bearer.nextGrant <= slot.number);
}

/// \return the power of each RB of a grant, as a share of what the channel's SINR assumes
double
GetPowerShare(const Bearer& bearer, uint32_t rbs)
{
    return bearer.slice->direction == DOWNLINK
               ? 1
               : std::min(1.0, bearer.channel->GetFullPowerRbs() / rbs);
}

template <typename Container, typename Predicate>
void
EraseIf(Container& all, Predicate predicate)
{
    all.erase(std::remove_if(all.begin(), all.end(), predicate), all.end());
}

} // namespace

Harq::Harq(const MacContext& context, ControlChannel& control, Signalling& signalling)
    : m_context(context),
      m_control(control),
      m_signalling(signalling),
      m_decodingDelay(context.parameters.decodingDelay.GetNanoSeconds()),
      m_wholeSlot(context.carrier.Start(context.carrier.Parts())),
      m_isPreempted(context.parameters.preemption && context.carrier.Parts() == 1),
      m_decoders{Decoder(context.parameters, context.carrier, DOWNLINK),
                 Decoder(context.parameters, context.carrier, UPLINK)}
{
}

[[gnu::always_inline]] inline std::vector<HarqProcess>*
Harq::PutOnAir(HarqProcess& process,
               const SlotTime& slot,
               const Placement& placement,
               uint32_t newBytes,
               bool isLast)
{
    Bearer& bearer = *process.bearer;
    const MacSlice& slice = *bearer.slice;
    const Symbols& symbols = slot.format->GetSymbols();
    // A UE with nothing to send leaves its reserved grant empty.
    const bool isEmpty = slice.reservedRbs > 0 && process.pdu.IsEmpty();
    const double work = isEmpty ? 0 : placement.rbs * process.work * symbols.share;
    bearer.harq.m_lastSlot = slot.number;
    m_context.ledger.Claims(slice.direction)[slice.statistics->claim].servedBytes += newBytes;
    m_context.meters.Transmit(*slice.statistics,
                              {slot.decided,
                               slice.id,
                               slice.direction,
                               bearer.channel->GetId(),
                               placement.rbs,
                               process.block.mcs,
                               process.block.bytes,
                               process.attempts + 1U,
                               placement.firstRb,
                               placement.rbgs,
                               symbols.first,
                               symbols.count,
                               symbols.share},
                              newBytes,
                              work);
    if (isEmpty)
    {
        return nullptr;
    }
    bearer.channel->Occupy(slice.direction, {placement.rbs, placement.rbgs, symbols.share});
    process.lastSlot = slot.number;
    process.decoded = m_context.carrier.Start(slot.airNumber + 1) + m_decodingDelay +
                      static_cast<Nanos>(slice.Spend(work) * static_cast<double>(m_wholeSlot));

    Transmission& transmission = process.transmission;
    const bool isWhole = isLast && transmission.rbgs == 0;
    transmission = {m_context.carrier.Start(slot.airNumber),
                    transmission.rbgs | placement.rbgs,
                    std::min(transmission.power, GetPowerShare(bearer, placement.rbs))};
    bool isExposed = false;
    if (m_isPreempted && slice.direction == DOWNLINK)
    {
        isExposed = isWhole && slice.repetitions == 1;
        m_placed.push_back(
            {&bearer, placement, slot.number, process.firstSlot, process.block.mcs, isExposed});
    }
    // Nothing depends on the fate of a block of padding.
    if (!isLast || process.pdu.IsEmpty())
    {
        return nullptr;
    }
    return isExposed ? &m_exposed : &m_onAir[slice.direction];
}

void
Harq::Await(HarqProcess& process, int64_t due, uint32_t uses)
{
    process.due = due;
    process.usesOwed = uses;
    auto& waiting = process.bearer->slice->retransmissions;
    auto place = waiting.end();
    for (; place != waiting.begin() && place[-1].due > due; --place)
    {
    }
    waiting.insert(place, process);
}

void
Harq::Transmit(Bearer& bearer,
               const SlotTime& slot,
               const Placement& placement,
               uint32_t mcs,
               uint32_t slots,
               double work)
{
    NS_ASSERT(HasFreeProcess(bearer));
    const MacSlice& slice = *bearer.slice;
    const uint32_t uses = placement.rbs * slot.format->UsesPerRb();
    const uint32_t bytes = slots * slot.format->Bytes(mcs, placement.rbs);
    const uint32_t room = bytes - std::min(bytes, slice.blockHeader);
    const uint64_t queued = bearer.rlc.GetQueuedBytes();
    const uint64_t unsent = bearer.rlc.GetPacketBytes();
    const RlcPdu pdu = bearer.rlc.Pull(room, slot.decided);
    if (bearer.rlc.GetQueuedBytes() == 0)
    {
        bearer.status.Pad(room - queued, bearer.rlc);
    }
    const auto newBytes = static_cast<uint32_t>(unsent - bearer.rlc.GetPacketBytes());
    bearer.harq.m_busy += !pdu.IsEmpty();

    // It is made in place, since to copy what has just been written stalls the processor.
    auto& onAir = m_onAir[slice.direction];
    HarqProcess& process = onAir.emplace_back(bearer, slot.number);
    process.pdu.begin = pdu.begin;
    process.pdu.bytes = pdu.bytes;
    process.pdu.batch = pdu.batch;
    process.block.mcs = mcs;
    process.block.bytes = bytes;
    process.block.uses = slots * uses;
    process.work = work;
    process.widest = static_cast<uint16_t>(std::max(placement.rbs, bearer.link.GetFullPowerRbs()));
    process.repetitions = static_cast<uint8_t>(slice.repetitions);
    auto* list = PutOnAir(process, slot, placement, newBytes, slots == 1);
    if (list == &onAir)
    {
        return;
    }
    if (list)
    {
        list->push_back(process);
    }
    else if (!pdu.IsEmpty())
    {
        Await(process, slot.number + 1, process.block.uses - uses);
    }
    onAir.pop_back();
}

uint32_t
Harq::GetNeed(MacSlice& slice, const SlotTime& slot, uint32_t limit) const
{
    uint32_t need = 0;
    for (auto process = slice.retransmissions.begin();
         process != slice.retransmissions.end() && process->due <= slot.number && need < limit;
         ++process)
    {
        if (MayGo(*process, slot))
        {
            need += std::min<uint32_t>(GetRbsOwed(*process, *slot.format), process->widest);
            slice.controlShare.Want(
                process->announced ? 0
                                   : m_control.GetLevel(process->bearer->link.GetControlSinr()));
        }
    }
    return need;
}

uint32_t
Harq::Retransmit(MacSlice& slice, const SlotTime& slot, Region& region, uint32_t rbs)
{
    auto& waiting = slice.retransmissions;
    const double share = slot.format->GetSymbols().share;
    uint32_t used = 0;
    for (auto process = waiting.begin();
         process != waiting.end() && process->due <= slot.number && used < rbs;)
    {
        Bearer& bearer = *process->bearer;
        const uint32_t owed = GetRbsOwed(*process, *slot.format);
        const uint32_t given = slice.Afford(std::min<uint32_t>({owed, process->widest, rbs - used}),
                                            process->work * share,
                                            slot);
        if (given == 0)
        {
            slice.AwaitProcessing(process->work * share, slot, m_context.carrier);
            break;
        }
        if (!MayGo(*process, slot) || IsSending(bearer, slot) ||
            !(process->announced ||
              m_control.Take(slice.controlShare, bearer.link.GetControlSinr())))
        {
            ++process;
            continue;
        }
        if (!std::exchange(process->announced, true))
        {
            bearer.nextGrant =
                slot.number +
                m_control.GetInterval(slice.controlShare, bearer.link.GetControlSinr(), given);
        }
        used += given;
        const Placement placement = region.Peek(given);
        region.Skip(given);
        if (auto* list = PutOnAir(*process, slot, placement, 0, given == owed))
        {
            list->push_back(*process);
        }
        if (given < owed)
        {
            (process++)->usesOwed -= given * slot.format->UsesPerRb();
            continue;
        }
        process = waiting.erase(process);
    }
    return used;
}

inline bool
Harq::IsDecoded(HarqProcess& process) const
{
    const Bearer& bearer = *process.bearer;
    const double rate = m_decoders[bearer.slice->direction].Receive(process.block,
                                                                    *bearer.channel,
                                                                    process.transmission);
    return rate == 0 || Random(m_context.environment.GetSeed(),
                               BLOCK_DRAWS,
                               bearer.channel->GetId(),
                               bearer.key,
                               process.lastSlot,
                               process.firstSlot)
                                .Uniform() >= rate;
}

inline int64_t
Harq::GetFeedbackSlot(Direction direction, int64_t slot) const
{
    // An ACK or NACK goes up at the end of the round trip, and a new grant comes down at its start.
    const Carrier& carrier = m_context.carrier;
    const int64_t decoded = slot + m_context.parameters.SlotsToAir(direction) + 1;
    const int64_t end = slot + m_context.parameters.harqRoundTrip;
    return direction == DOWNLINK
               ? carrier.NextSlot(UPLINK, std::max(decoded, end - 1)) + 1
               : std::max(decoded, end) + carrier.NextSlot(DOWNLINK, decoded) - decoded;
}

inline void
Harq::Conclude(HarqProcess& process, Nanos now)
{
    Bearer& bearer = *process.bearer;
    const MacSlice& slice = *bearer.slice;
    if (!process.received && IsDecoded(process))
    {
        process.received = true;
        bearer.rlc.Receive(process.pdu, now, process.decoded);
    }
    process.transmission = {};
    if (--process.repetitions > 0)
    {
        return Await(process, process.lastSlot + 1, process.block.uses);
    }

    const int64_t feedbackSlot = GetFeedbackSlot(slice.direction, process.lastSlot);
    const bool isLast = ++process.attempts == m_context.parameters.harqAttempts || process.received;
    auto& feedback = m_feedback[slice.direction];
    Feedback& sent = feedback.emplace_back();
    sent.slot = feedbackSlot;
    sent.bearer = &bearer;
    sent.mcs = process.block.mcs;
    sent.received = process.received;
    sent.isFirst = process.attempts == 1;
    sent.isLast = isLast;
    // An exposed block is decoded after others that were decided later.
    for (std::size_t last = m_isPreempted ? feedback.size() - 1 : 0;
         last > 0 && feedback[last - 1].slot > feedback[last].slot;
         --last)
    {
        std::swap(feedback[last - 1], feedback[last]);
    }
    if (process.received)
    {
        return;
    }
    NS_LOG_DEBUG("slot " << process.lastSlot << ": attempt " << +process.attempts << " of UE "
                         << bearer.channel->GetId() << " fails at MCS " << process.block.mcs);
    if (!isLast)
    {
        process.announced = false;
        process.repetitions = static_cast<uint8_t>(slice.repetitions);
        Await(process, feedbackSlot, process.block.uses);
    }
    else if (bearer.rlc.Lose(process.pdu, now, process.decoded))
    {
        m_signalling.SendStatusReport(bearer, feedbackSlot);
    }
}

void
Harq::Decode(Direction direction, Nanos now)
{
    for (HarqProcess& process : m_onAir[direction])
    {
        Conclude(process, now);
    }
    m_onAir[direction].clear();
}

void
Harq::Puncture(const Placed& block, double share)
{
    for (HarqProcess& process : m_exposed)
    {
        if (process.bearer == block.bearer && process.lastSlot == block.slot &&
            process.firstSlot == block.firstSlot)
        {
            process.transmission.punctured += share;
        }
    }
}

void
Harq::DecodeExposed(int64_t lastSlot, Nanos now)
{
    auto attempt = m_exposed.begin();
    for (; attempt != m_exposed.end() && attempt->lastSlot <= lastSlot; ++attempt)
    {
        Conclude(*attempt, now);
    }
    m_exposed.erase(m_exposed.begin(), attempt);
    EraseIf(m_placed, [lastSlot](const Placed& block) { return block.slot <= lastSlot; });
}

void
Harq::Cancel(Bearer& bearer)
{
    auto isOwn = [&bearer](const auto& one) { return one.bearer == &bearer; };
    EraseIf(m_placed, isOwn);
    if (std::exchange(bearer.harq.m_busy, 0) > 0)
    {
        EraseIf(bearer.slice->retransmissions, isOwn);
        EraseIf(m_feedback[bearer.slice->direction], isOwn);
        EraseIf(m_exposed, isOwn);
    }
}

} // namespace ns3::slicing
