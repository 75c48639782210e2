// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-roster.h"

#include "ns3/log.h"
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

/// \return whether all slices can have their least RBs, with one more among them
bool
FitsRatios(const CellState& state, const SliceState& newcomer)
{
    auto ratio = [](const SliceState& s) {
        return std::max(s.slice->minRatio, s.slice->dedicatedRatio);
    };
    double percent = ratio(newcomer);
    for (const auto& s : state.slices)
    {
        percent += ratio(s);
    }
    return percent <= 100 + 1e-9 &&
           std::all_of(DIRECTIONS.begin(), DIRECTIONS.end(), [&](Direction direction) {
               const uint32_t band = state.capacity.rb[direction];
               return state.SumOfLeastRbs(direction) + newcomer.LeastRbs(band) <= band;
           });
}

} // namespace

Roster::Roster(const uint32_t& cellId,
               const Ptr<AdmissionControl>& admission,
               const Trace& admittedTrace,
               const Trace& refusedTrace,
               const Trace& leftTrace)
    : m_cellId(cellId),
      m_admission(admission),
      m_admittedTrace(admittedTrace),
      m_refusedTrace(refusedTrace),
      m_leftTrace(leftTrace)
{
}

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
Roster::SetWanted(SliceId id, bool wanted)
{
    m_members[Checked(id)].wanted = wanted;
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
    state.fixedShare = cell.GetFixedShare(*state.slice);
    state.report.delayBound = cell.GetDelayBound(*state.slice);
    for (auto direction : DIRECTIONS)
    {
        state.report.link[direction].estimatedRb =
            std::min(state.slice->minRb, capacity.rb[direction]);
    }
    return state;
}

void
Roster::UpdateActive(CellState& state, const Cell& cell, bool ask)
{
    auto isDue = [&now = state.frameStart](const Member& m) {
        return m.wanted && m.slice->offered && m.slice->start <= now &&
               (m.slice->stop.IsZero() || now < m.slice->stop);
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
    state.asking.clear();
    for (SliceId id = 0; id < m_members.size(); ++id)
    {
        if (m_members[id].active)
        {
            continue;
        }
        const bool due = isDue(m_members[id]);
        const auto answer = std::exchange(m_members[id].answer, std::nullopt);
        m_members[id].asking = due && ask && !answer;
        if (m_members[id].asking)
        {
            state.asking.push_back(GetFirstState(id, state.capacity, cell));
        }
        else if (due)
        {
            Admit(id, state, cell, answer.value_or(true));
        }
    }
}

void
Roster::Answer(SliceId id, bool admit)
{
    if (id < m_members.size() && m_members[id].asking && !m_members[id].answer)
    {
        m_members[id].answer = admit;
    }
}

void
Roster::Admit(SliceId id, CellState& state, const Cell& cell, bool agreed)
{
    NS_LOG_STATIC_TEMPLATE_DEFINE("SlicingController");
    auto slice = m_members[id].slice;
    const SliceState first = GetFirstState(id, state.capacity, cell);
    const bool fitsMinRb = state.SumOfMinimums() + slice->minRb <= state.capacity.NarrowestBand();
    const bool fits = fitsMinRb && FitsRatios(state, first);
    if (fitsMinRb && !fits && state.frame == 0)
    {
        Fail("with slice '",
             slice->name,
             "', the MinRatio, DedicatedRatio and MinRb of the slices add up to more than cell ",
             m_cellId,
             " has");
    }
    if (!fits || !agreed || (m_admission && !m_admission->Admit(*slice, state)))
    {
        NS_LOG_INFO(
            "cell " << m_cellId << " refuses slice " << slice->name
                    << (fits ? " by its agent or Admission" : ", whose minimums do not fit"));
        m_members[id].wanted = false;
        ++m_members[id].refusals;
        m_refusedTrace(id, slice);
        return;
    }
    state.slices.insert(PlaceOf(state.slices, id), first);
    NS_LOG_INFO("cell " << m_cellId << " admits slice " << slice->name);
    m_members[id].active = true;
    m_admittedTrace(id, slice);
}

} // namespace ns3::slicing
