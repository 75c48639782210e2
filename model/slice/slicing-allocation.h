// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ALLOCATION_H
#define SLICING_ALLOCATION_H

#include "slicing-types.h"

#include "ns3/type-id.h"

#include <map>
#include <optional>

namespace ns3::slicing
{

/// What an agent asks for one slice. The controller derives whatever is left unset.
using Request = PerResource<std::optional<double>>;

/// How the gNB treats one UE within a slice.
struct UeControl
{
    double weight{1};        //!< not negative; for schedulers that use one, as Weighted does
    double vulnerability{0}; //!< to pre-emption; it adds to that of the slice
};

/// How the gNB treats a slice beside its quota. What is unset follows the slice's attributes.
struct SliceControl
{
    std::optional<TypeId> scheduler; //!< a registered UeScheduler
    /// In borrowing, the lower number is served first, and slices without one come last.
    std::optional<double> priority;
    PerDirection<std::optional<uint32_t>> maxMcs;
    PerDirection<int32_t> mcsOffset{}; //!< added to link adaptation's choice, before maxMcs
    double vulnerability{0};           //!< to pre-emption: the highest is punctured first
    std::map<uint32_t, UeControl> ues; //!< by the UE's id; those of other cells are ignored

    /// \return the UE's entry, or the defaults if it has none
    UeControl GetUe(uint32_t ue) const
    {
        const auto found = ues.find(ue);
        return found == ues.end() ? UeControl() : found->second;
    }
};

/// An agent's answer for one frame. It need not be feasible: see MakeFeasible.
class Allocation
{
  public:
    /// Asks for RBs per slot, in both directions.
    void SetRb(SliceId slice, double rbs)
    {
        (*this)[slice][DOWNLINK_RB] = rbs;
    }

    /// \return the slice's request, as in `allocation[id][PROCESSING] = 0.5`
    Request& operator[](SliceId slice)
    {
        // Slices mostly come in order of id.
        return m_requests.try_emplace(m_requests.end(), slice)->second;
    }

    /// \return the slice's controls, as in `allocation.Control(id).maxMcs[UPLINK] = 10`
    SliceControl& Control(SliceId slice)
    {
        return m_controls[slice];
    }

    /// Answers a slice of CellState::asking. One that gets no answer is admitted.
    void Admit(SliceId slice, bool admit)
    {
        m_admissions[slice] = admit;
    }

    /// Takes back all that was set for a slice.
    void Erase(SliceId slice);

    const std::map<SliceId, SliceControl>& GetControls() const
    {
        return m_controls;
    }

    const std::map<SliceId, bool>& GetAdmissions() const
    {
        return m_admissions;
    }

    auto begin() const
    {
        return m_requests.begin();
    }

    auto end() const
    {
        return m_requests.end();
    }

  private:
    std::map<SliceId, Request> m_requests;
    std::map<SliceId, SliceControl> m_controls;
    std::map<SliceId, bool> m_admissions;
};

/// What a slice holds during a frame: whole RBs, and shares from 0 to 1.
struct Quota
{
    PerResource<double> amount{};
    PerResource<bool> derived{}; //!< the agent left it unset

    uint32_t Rb(Direction direction) const
    {
        return static_cast<uint32_t>(amount[direction]);
    }
};

/// What a cell has to give.
struct Capacity
{
    PerDirection<uint32_t> rb{}; //!< per slot; the frame model has no uplink
    double processing{0};        //!< in multiples of what the full band needs; 0 means no limit
    uint64_t bufferBytes{0};     //!< 0 means no limit
    uint64_t backhaulBps{0};     //!< 0 means no limit
    bool processingTied{false};  //!< processing follows the RBs, whatever the agent asks
    bool hasPackets{false};      //!< false on the frame model
    uint32_t slaFrames{1};       //!< the frames over which an SLA is judged
    PerDirection<double> slotShare{1, 1};   //!< of the slots, those that carry each direction
    bool lends{false};                      //!< a slice may be served beyond its RB quota
    PerDirection<uint32_t> rbgSize{1, 1};   //!< the RBs of a resource block group (RBG)
    PerDirection<uint32_t> quotaStep{1, 1}; //!< quotas are counted in groups of this many RBs

    /// \return the sum that quotas must keep within: the RB count, or 1 for a share
    double Total(Resource resource) const
    {
        return resource <= UPLINK_RB ? rb[resource] : 1;
    }

    /// \return the groups of quotaStep RBs in a direction, of which the last may be short
    uint32_t CountSteps(Direction direction) const
    {
        return (rb[direction] + quotaStep[direction] - 1) / quotaStep[direction];
    }

    /// \return whether the resource exists in a limited amount, so that allocating it has an effect
    bool Limits(Resource resource) const;

    /// \return the RBs of the narrower direction, which the minimums must fit in
    uint32_t NarrowestBand() const;
};

} // namespace ns3::slicing

#endif // SLICING_ALLOCATION_H
