// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-roster.h"

#include "ns3/slicing-error.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

namespace
{

/// \return the place of an id among the active slices, or the place where it would go
auto
PlaceOf(std::vector<SliceState>& slices, SliceId id)
{
    return std::find_if(slices.begin(), slices.end(), [id](const auto& s) { return s.id >= id; });
}

} // namespace

Roster::~Roster()
{
    Release();
}

void
Roster::Release()
{
    for (auto& member : m_members)
    {
        if (std::exchange(member.sealed, false))
        {
            member.slice->Unseal();
        }
    }
}

uint32_t
Roster::GetCellId() const
{
    return m_cellId;
}

SliceId
Roster::Enrol(Ptr<const Slice> slice, Cell& cell)
{
    if (m_members.size() == MAX_SLICES)
    {
        Fail("a cell takes at most ", MAX_SLICES, " slices");
    }
    slice->Validate();
    for (const auto& member : m_members)
    {
        if (member.slice->name == slice->name)
        {
            Fail("two slices are named '", slice->name, "'");
        }
    }
    auto id = static_cast<SliceId>(m_members.size());
    slice->Seal("the slice is added to a cell");
    cell.AddSlice(id, slice);
    m_members.push_back({slice});
    return id;
}

SliceId
Roster::Checked(SliceId id) const
{
    if (id >= m_members.size())
    {
        Fail("cell ", m_cellId, " has no slice with id ", id);
    }
    return id;
}

void
Roster::Arrive(SliceId id)
{
    m_members[Checked(id)].wanted = true;
}

void
Roster::Leave(SliceId id)
{
    m_members[Checked(id)].wanted = false;
}

std::size_t
Roster::GetNSlices() const
{
    return m_members.size();
}

Ptr<const Slice>
Roster::GetSlice(SliceId id) const
{
    return m_members[Checked(id)].slice;
}

SliceId
Roster::FindSlice(const std::string& name) const
{
    for (SliceId id = 0; id < m_members.size(); ++id)
    {
        if (m_members[id].slice->name == name)
        {
            return id;
        }
    }
    Fail("cell ", m_cellId, " has no slice named '", name, "'");
}

bool
Roster::IsActive(SliceId id) const
{
    return m_members[Checked(id)].active;
}

uint64_t
Roster::GetRefusals(SliceId id) const
{
    return m_members[Checked(id)].refusals;
}

SliceState
Roster::GetFirstState(SliceId id, const Capacity& capacity, const Cell& cell) const
{
    SliceState state;
    state.id = id;
    state.slice = GetSlice(id);
    state.report.delayBound = cell.GetDelayBound(*state.slice);
    for (auto direction : DIRECTIONS)
    {
        state.report.link[direction].estimatedRb =
            std::min(state.slice->minRb, capacity.rb[direction]);
    }
    return state;
}

void
Roster::UpdateActive(CellState& state, const Cell& cell)
{
    auto isDue = [&now = state.frameStart](const Member& m) {
        return m.wanted && m.slice->start <= now && (m.slice->stop.IsZero() || now < m.slice->stop);
    };
    // Departures come first, since they make room.
    for (SliceId id = 0; id < m_members.size(); ++id)
    {
        if (m_members[id].active && !isDue(m_members[id]))
        {
            m_members[id].active = false;
            state.slices.erase(PlaceOf(state.slices, id));
            m_leftTrace(id, m_members[id].slice);
        }
    }
    for (SliceId id = 0; id < m_members.size(); ++id)
    {
        if (!m_members[id].active && isDue(m_members[id]))
        {
            Admit(id, state, cell);
        }
    }
}

void
Roster::Admit(SliceId id, CellState& state, const Cell& cell)
{
    auto slice = m_members[id].slice;
    if (state.SumOfMinimums() + slice->minRb > state.capacity.NarrowestBand() ||
        (m_admission && !m_admission->Admit(*slice, state)))
    {
        m_members[id].wanted = false;
        ++m_members[id].refusals;
        m_refusedTrace(id, slice);
        return;
    }
    state.slices.insert(PlaceOf(state.slices, id), GetFirstState(id, state.capacity, cell));
    m_members[id].active = true;
    m_admittedTrace(id, slice);
}

} // namespace ns3::slicing
