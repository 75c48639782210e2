// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ROSTER_H
#define SLICING_ROSTER_H

#include "slicing-admission.h"
#include "slicing-cell.h"

#include "ns3/traced-callback.h"

namespace ns3::slicing
{

/// The part of a Controller that keeps its slices, and lets them come and go.
class Roster
{
  public:
    using AdmissionCallback = void (*)(SliceId id, Ptr<const Slice> slice);

    uint32_t GetCellId() const;

    /// Makes an absent slice ask for admission at the next frame between its Start and Stop.
    void Arrive(SliceId id);

    /// Makes a slice leave at the next frame, and stay away until Arrive. Its packets are dropped.
    void Leave(SliceId id);

    std::size_t GetNSlices() const;
    Ptr<const Slice> GetSlice(SliceId id) const;

    /// \return the id of the slice with this name; throws an Error if there is none
    SliceId FindSlice(const std::string& name) const;

    bool IsActive(SliceId id) const;

    /// \return how often the slice was refused admission
    uint64_t GetRefusals(SliceId id) const;

  protected:
    ~Roster();

    /// Lets the slices be changed again, for another simulation.
    void Release();

    /// Checks a new slice, and makes it known to the cell.
    SliceId Enrol(Ptr<const Slice> slice, Cell& cell);

    /// Lets the slices that are due at the state's frameStart leave its list, or enter it.
    void UpdateActive(CellState& state, const Cell& cell);

    /// \return the state of a slice that has had no frame yet
    SliceState GetFirstState(SliceId id, const Capacity& capacity, const Cell& cell) const;

    uint32_t m_cellId{};
    Ptr<AdmissionControl> m_admission;
    TracedCallback<SliceId, Ptr<const Slice>> m_admittedTrace;
    TracedCallback<SliceId, Ptr<const Slice>> m_refusedTrace;
    TracedCallback<SliceId, Ptr<const Slice>> m_leftTrace;

  private:
    struct Member
    {
        Ptr<const Slice> slice;
        bool wanted{true};
        bool active{false};
        uint64_t refusals{0};
        bool sealed{true};
    };

    /// \return the id; throws an Error if no slice has it
    SliceId Checked(SliceId id) const;
    void Admit(SliceId id, CellState& state, const Cell& cell);

    std::vector<Member> m_members;
};

} // namespace ns3::slicing

#endif // SLICING_ROSTER_H
