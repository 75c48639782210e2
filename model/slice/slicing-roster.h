// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ROSTER_H
#define SLICING_ROSTER_H

#include "slicing-admission.h"
#include "slicing-cell.h"

#include "ns3/traced-callback.h"

namespace ns3::slicing
{

/// Keeps the slices of a Controller, and lets them come and go.
class Roster
{
  public:
    using Trace = TracedCallback<SliceId, Ptr<const Slice>>;

    /// The arguments are the controller's attributes and trace sources, and must outlive this.
    Roster(const uint32_t& cellId,
           const Ptr<AdmissionControl>& admission,
           const Trace& admittedTrace,
           const Trace& refusedTrace,
           const Trace& leftTrace);
    ~Roster();
    Roster(const Roster&) = delete;
    Roster& operator=(const Roster&) = delete;

    /// Checks a new slice, and makes it known to the cell.
    SliceId Enrol(Ptr<const Slice> slice, Cell& cell);

    /// Lets the slices be changed again, for another simulation.
    void Release();

    /// Says whether a slice is to be in the cell between its Start and Stop.
    void SetWanted(SliceId id, bool wanted);

    std::size_t GetNSlices() const;
    Ptr<const Slice> GetSlice(SliceId id) const;
    SliceId FindSlice(const std::string& name) const;
    bool IsActive(SliceId id) const;
    uint64_t GetRefusals(SliceId id) const;

    /**
     * Lets the slices that are due at the state's frameStart leave its list, or enter it.
     * \param ask whether those that would enter are listed as asking until they have an Answer
     */
    void UpdateActive(CellState& state, const Cell& cell, bool ask);

    /// Takes the first answer to a slice that asks, for the next frame. Any other has no effect.
    void Answer(SliceId id, bool admit);

    /// \return the state of a slice that has had no frame yet
    SliceState GetFirstState(SliceId id, const Capacity& capacity, const Cell& cell) const;

  private:
    struct Member
    {
        Ptr<const Slice> slice;
        bool wanted{true};
        bool active{false};
        uint64_t refusals{0};
        bool sealed{true};
        bool asking{false};
        std::optional<bool> answer{};
    };

    /// \return the id; throws an Error if no slice has it
    SliceId Checked(SliceId id) const;
    void Admit(SliceId id, CellState& state, const Cell& cell, bool agreed);

    const uint32_t& m_cellId;
    const Ptr<AdmissionControl>& m_admission;
    const Trace& m_admittedTrace;
    const Trace& m_refusedTrace;
    const Trace& m_leftTrace;
    std::vector<Member> m_members;
};

} // namespace ns3::slicing

#endif // SLICING_ROSTER_H
