// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-transmitter.h"

#include "slicing-ue.h"

namespace ns3::slicing
{

namespace
{

uint32_t
RbsOwed(const Block& block, const SlotFormat& format)
{
    return (block.usesOwed + format.UsesPerRb() - 1) / format.UsesPerRb();
}

PacketFate
FateOf(const Bearer& bearer, const Entry& entry, Nanos time)
{
    return {entry.arrival,
            time,
            bearer.lane->slice,
            bearer.lane->direction,
            bearer.channel->GetId(),
            entry.bytes};
}

} // namespace

Transmitter::Transmitter(PacketCell& cell,
                         const RadioParameters& parameters,
                         const Carrier& carrier,
                         const RadioEnvironment& environment)
    : m_cell(cell),
      m_parameters(parameters),
      m_environment(environment),
      m_slotLength(carrier.SlotLength()),
      m_decodingDelay(parameters.decodingDelay.GetNanoSeconds())
{
}

inline Nanos
Transmitter::Charge(Bearer& bearer,
                    const Slot& slot,
                    uint32_t rbs,
                    const Block& block,
                    uint32_t newBytes)
{
    const Lane& lane = *bearer.lane;
    auto& pool = m_cell.GetProcessing();
    const double work = rbs * pool.Work(block.mcs);
    m_cell.GetLedger().Claims(lane.direction)[lane.statistics->claim].servedBytes += newBytes;
    m_cell.GetMeters().Transmit(*lane.statistics,
                                {slot.decided,
                                 lane.slice,
                                 lane.direction,
                                 bearer.channel->GetId(),
                                 rbs,
                                 block.mcs,
                                 block.bytes,
                                 block.attempts + 1},
                                newBytes,
                                work);
    bearer.channel->Occupy(lane.direction, {rbs});
    double slots = pool.GetAccount(lane.statistics->claim).Spend(work);
    return slot.onAir + m_slotLength + m_decodingDelay +
           static_cast<Nanos>(slots * static_cast<double>(m_slotLength));
}

inline bool
Transmitter::Decode(Bearer& bearer, const Slot& slot, Block& block) const
{
    ++block.attempts;
    block.sinr += bearer.channel->GetSinr(bearer.lane->direction, slot.onAir);
    double rate = bearer.lane->link->ErrorRate(block.sinr, block.mcs, block.bytes, block.uses);
    return rate == 0 || Random(m_environment.GetSeed(),
                               BLOCK_DRAWS,
                               bearer.channel->GetId(),
                               bearer.key,
                               slot.number,
                               block.firstSlot)
                                .Uniform() >= rate;
}

inline void
Transmitter::Finish(Bearer& bearer, const Entry& entry, Nanos now, Nanos decoded)
{
    if (entry.number == bearer.damaged)
    {
        Drop(bearer, entry, 0, now, BLOCK_ERROR);
        return;
    }
    bearer.lastDelivery = std::max(bearer.lastDelivery, decoded);
    m_cell.GetMeters().Deliver(*bearer.lane->statistics,
                               FateOf(bearer, entry, bearer.lastDelivery));
    if (entry.packet)
    {
        bearer.ue->GetPort()->Deliver(entry.packet, bearer.lane->direction, bearer.lastDelivery);
    }
}

uint32_t
Transmitter::Send(Bearer& bearer, const Slot& slot, uint32_t rbs)
{
    Block block{Block::RECEIVED,
                slot.number,
                bearer.mcs,
                slot.format->Bytes(bearer.mcs, rbs),
                rbs * slot.format->UsesPerRb()};
    const uint32_t room = block.bytes - std::min(block.bytes, bearer.lane->blockHeader);
    const auto sent = static_cast<uint32_t>(std::min<uint64_t>(room, bearer.QueuedBytes()));
    // Padding uses up what the gNB believes to be waiting, as data does.
    bearer.known -= std::min<uint64_t>(room - sent, bearer.KnownBytes());
    block.time = Charge(bearer, slot, rbs, block, sent);
    const bool received = Decode(bearer, slot, block);
    bearer.link.Feedback(*bearer.lane->link, received);

    if (sent == 0)
    {
        return 0;
    }
    if (received && bearer.blocks.empty())
    {
        bearer.lastDelivery = std::max(bearer.lastDelivery, block.time);
        bearer.Take(sent,
                    [&](const Entry& entry) { Finish(bearer, entry, slot.decided, block.time); });
        return sent;
    }
    auto& held = bearer.blocks.emplace_back(std::move(block));
    bearer.Take(sent, [&held](const Entry& entry) { held.finished.push_back(entry); });
    held.split = bearer.headSent > 0 ? bearer.queue.front().number : 0;
    if (!received)
    {
        ++bearer.pendingBlocks;
        Retry(bearer, slot, held);
        Release(bearer, slot.decided);
    }
    return sent;
}

void
Transmitter::Retry(Bearer& bearer, const Slot& slot, Block& block) const
{
    if (block.attempts < m_parameters.harqAttempts)
    {
        block.state = Block::PENDING;
        block.usesOwed = block.uses;
        bearer.lane->repeats.push_back({slot.number + m_parameters.harqRoundTrip, &bearer, &block});
        return;
    }
    block.state = Block::LOST;
    --bearer.pendingBlocks;
}

uint32_t
Transmitter::RepeatNeed(const Lane& lane, const Slot& slot, uint32_t limit)
{
    uint32_t need = 0;
    for (auto repeat = lane.repeats.begin();
         repeat != lane.repeats.end() && repeat->slot <= slot.number && need < limit;
         ++repeat)
    {
        need += RbsOwed(*repeat->block, *slot.format);
    }
    return need;
}

uint32_t
Transmitter::Repeat(Lane& lane, const Slot& slot, uint32_t rbs)
{
    auto& pool = m_cell.GetProcessing();
    uint32_t used = 0;
    while (!lane.repeats.empty() && lane.repeats.front().slot <= slot.number)
    {
        auto [due, bearer, block] = lane.repeats.front();
        const uint32_t owed = RbsOwed(*block, *slot.format);
        const uint32_t given = pool.GetAccount(lane.statistics->claim)
                                   .Afford(std::min(owed, rbs - used), pool.Work(block->mcs));
        if (given > 0)
        {
            block->time = Charge(*bearer, slot, given, *block, 0);
            used += given;
        }
        if (given < owed)
        {
            block->usesOwed -= given * slot.format->UsesPerRb();
            break;
        }
        lane.repeats.pop_front();
        if (Decode(*bearer, slot, *block))
        {
            block->state = Block::RECEIVED;
            --bearer->pendingBlocks;
        }
        else
        {
            Retry(*bearer, slot, *block);
        }
        Release(*bearer, slot.decided);
    }
    return used;
}

void
Transmitter::Release(Bearer& bearer, Nanos now)
{
    for (; !bearer.blocks.empty() && bearer.blocks.front().state != Block::PENDING;
         bearer.blocks.pop_front())
    {
        const auto& block = bearer.blocks.front();
        // What waited behind this block is delivered no sooner than its fate is known.
        bearer.lastDelivery = std::max(bearer.lastDelivery, block.time);
        for (const auto& entry : block.finished)
        {
            bearer.damaged = block.state == Block::LOST ? entry.number : bearer.damaged;
            Finish(bearer, entry, now, block.time);
        }
        if (block.state == Block::LOST)
        {
            bearer.damaged = block.split;
        }
    }
}

void
Transmitter::Drop(Bearer& bearer,
                  const Entry& entry,
                  uint32_t unsentBytes,
                  Nanos time,
                  DropReason reason)
{
    m_cell.GetMeters().Drop(*bearer.lane->statistics,
                            FateOf(bearer, entry, time),
                            unsentBytes,
                            reason);
    if (entry.packet)
    {
        bearer.ue->GetPort()->Drop(entry.packet, bearer.lane->direction);
    }
}

void
Transmitter::DropHead(Bearer& bearer, Nanos time, DropReason reason)
{
    const auto& head = bearer.queue.front();
    Drop(bearer, head, head.bytes - bearer.headSent, time, reason);
    bearer.Pop();
}

std::vector<std::pair<Entry, uint32_t>>
Transmitter::Recall(Bearer& bearer)
{
    std::vector<std::pair<Entry, uint32_t>> packets;
    if (bearer.pendingBlocks > 0)
    {
        auto& repeats = bearer.lane->repeats;
        repeats.erase(
            std::remove_if(repeats.begin(),
                           repeats.end(),
                           [&bearer](const auto& repeat) { return repeat.bearer == &bearer; }),
            repeats.end());
    }
    for (const auto& block : bearer.blocks)
    {
        for (const auto& entry : block.finished)
        {
            packets.emplace_back(entry, 0);
        }
    }
    bearer.blocks.clear();
    bearer.pendingBlocks = 0;
    for (; !bearer.queue.empty(); bearer.Pop())
    {
        packets.emplace_back(bearer.queue.front(), bearer.queue.front().bytes - bearer.headSent);
    }
    return packets;
}

} // namespace ns3::slicing
