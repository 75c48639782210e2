// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-control-link.h"

#include <algorithm>

namespace ns3::slicing
{

ControlLink::ControlLink(Time reportDelay, Time actionDelay, Time frameDuration)
{
    const int64_t frame = frameDuration.GetTimeStep();
    // A report that arrives in mid-frame is answered then, so that part delays the action.
    const int64_t lag = reportDelay.GetTimeStep() % frame + actionDelay.GetTimeStep();
    m_reportFrames = reportDelay.GetTimeStep() / frame;
    m_actionFrames = lag / frame;
    m_offset = TimeStep(lag % frame);
}

void
ControlLink::Prepare(const CellState& state)
{
    m_reports.push_back({state, {}, {}});
}

std::optional<ControlLink::Indication>
ControlLink::Report(const CellState& state)
{
    m_reports.back().after = state;
    if (m_reports.size() <= m_reportFrames)
    {
        return std::nullopt;
    }
    Indication arrived = std::move(m_reports.front());
    m_reports.pop_front();
    return arrived;
}

void
ControlLink::Send(const Allocation& allocation)
{
    m_actions.push_back(allocation);
}

const Allocation*
ControlLink::Receive()
{
    if (m_actions.size() <= m_actionFrames)
    {
        return nullptr;
    }
    m_inForce = std::move(m_actions.front());
    m_actions.pop_front();
    return &*m_inForce;
}

Allocation
ControlLink::GetInForce(const CellState& state) const
{
    Allocation allocation;
    if (!m_inForce)
    {
        double weights = 0;
        for (const auto& s : state.slices)
        {
            weights += s.slice->weight;
        }
        for (const auto& s : state.slices)
        {
            const double share = weights > 0 ? s.slice->weight / weights : 0;
            allocation.SetRb(s.id, share * state.capacity.rb[DOWNLINK]);
        }
        return allocation;
    }
    auto isActive = [&state](SliceId id) {
        return std::any_of(state.slices.begin(), state.slices.end(), [id](const SliceState& s) {
            return s.id == id;
        });
    };
    for (const auto& [id, request] : *m_inForce)
    {
        if (isActive(id))
        {
            allocation[id] = request;
        }
    }
    for (const auto& [id, control] : m_inForce->GetControls())
    {
        if (isActive(id))
        {
            allocation.Control(id) = control;
        }
    }
    return allocation;
}

} // namespace ns3::slicing
