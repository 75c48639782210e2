// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-backhaul.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

Backhaul::Backhaul(DataRate rate, uint64_t queueBytes, Nanos slotLength)
    : m_bytesPerSlot(static_cast<double>(rate.GetBitRate()) * static_cast<double>(slotLength) /
                     8e9),
      m_queueBytes(queueBytes)
{
}

void
Backhaul::Allocate(const CellState& state, const BackhaulExit& pass)
{
    for (auto* pipe : m_active)
    {
        pipe->active = false;
    }
    m_active.clear();
    m_unallocated = m_bytesPerSlot;
    for (const auto& s : state.slices)
    {
        m_pipes.resize(std::max<std::size_t>(m_pipes.size(), s.id + 1));
        auto& pipe = *m_active.emplace_back(&m_pipes[s.id]);
        pipe.rate = s.quota.amount[BACKHAUL] * m_bytesPerSlot;
        pipe.lends = state.capacity.lends && s.quota.derived[BACKHAUL];
        pipe.active = true;
        m_unallocated -= pipe.rate;
    }
    for (auto& pipe : m_pipes)
    {
        if (!pipe.active && pipe.bytes > 0)
        {
            Drain(pipe, static_cast<double>(pipe.bytes), pass);
            pipe.used = 0;
        }
    }
}

bool
Backhaul::Push(const BackhaulPacket& packet)
{
    auto& pipe = m_pipes[packet.slice];
    if (pipe.bytes + packet.sdu.bytes > m_queueBytes)
    {
        return false;
    }
    pipe.queue.push_back(packet);
    pipe.bytes += packet.sdu.bytes;
    ++m_packets;
    return true;
}

std::vector<BackhaulPacket>
Backhaul::Recall(const Ue& ue)
{
    auto stays = [&ue](const BackhaulPacket& packet) { return &*packet.ue != &ue || packet.exit; };
    std::vector<BackhaulPacket> recalled;
    for (auto& pipe : m_pipes)
    {
        pipe.credit = pipe.queue.empty() || stays(pipe.queue.front()) ? pipe.credit : 0;
        const auto first = std::stable_partition(pipe.queue.begin(), pipe.queue.end(), stays);
        for (auto packet = first; packet != pipe.queue.end(); ++packet)
        {
            pipe.bytes -= recalled.emplace_back(*packet).sdu.bytes;
            --m_packets;
        }
        pipe.queue.erase(first, pipe.queue.end());
    }
    return recalled;
}

double
Backhaul::Drain(Pipe& pipe, double budget, const BackhaulExit& pass)
{
    pipe.credit += budget;
    while (!pipe.queue.empty() && pipe.queue.front().sdu.bytes <= pipe.credit)
    {
        BackhaulPacket packet = pipe.queue.front();
        pipe.queue.pop_front();
        pipe.credit -= packet.sdu.bytes;
        pipe.bytes -= packet.sdu.bytes;
        --m_packets;
        pass(packet);
    }
    double unused = pipe.queue.empty() ? std::min(budget, std::exchange(pipe.credit, 0)) : 0;
    pipe.used += budget - unused;
    return unused;
}

void
Backhaul::RunSlot(const BackhaulExit& pass)
{
    double spare = m_unallocated;
    for (auto* pipe : m_active)
    {
        double unused = Drain(*pipe, pipe->rate, pass);
        spare += pipe->lends ? unused : 0;
    }
    // Each round empties a queue or uses up the spare rate.
    auto borrows = [](const Pipe* pipe) { return pipe->lends && !pipe->queue.empty(); };
    for (auto hungry = std::count_if(m_active.begin(), m_active.end(), borrows);
         hungry > 0 && spare > 1e-6;
         hungry = std::count_if(m_active.begin(), m_active.end(), borrows))
    {
        double part = std::exchange(spare, 0) / static_cast<double>(hungry);
        for (auto* pipe : m_active)
        {
            spare += borrows(pipe) ? Drain(*pipe, part, pass) : 0;
        }
    }
}

double
Backhaul::TakeUse(SliceId slice, double slots)
{
    return std::exchange(m_pipes[slice].used, 0) / (m_bytesPerSlot * slots);
}

} // namespace ns3::slicing
