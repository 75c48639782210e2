// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CELL_SELECTION_H
#define SLICING_CELL_SELECTION_H

#include "slicing-ue-channel.h"

#include <map>

namespace ns3::slicing
{

/**
 * The part of a RadioEnvironment that chooses a UE's cell: the strongest at first, and then by
 * event A3 of TS 38.331 clause 5.5.4.4.
 */
class CellSelection
{
  public:
    /// Adds the attributes to the TypeId of the environment.
    static TypeId AddAttributes(TypeId tid, CellSelection RadioEnvironment::*part);

    /// Gives a UE to the strongest cell that takes it.
    void SelectFirst(UeChannel& ue);

    /// Looks at a new sample of a UE's paths, and hands the UE over if the event is triggered.
    void Measure(UeChannel& ue, Nanos now);

    /// \return the ids of the UEs that heard a better cell when they were last measured
    std::vector<uint32_t> GetPending() const;

    bool HasPending() const
    {
        return !m_better.empty();
    }

    void Forget(uint32_t id);

  private:
    struct Neighbour
    {
        Site* site;
        double power;
        Nanos since;
    };

    /// \return the neighbours that beat the UE's cell by a margin in dB, the strongest first
    std::vector<Neighbour> FindBetter(const UeChannel& ue, double margin, Nanos now) const;
    /// Offers the UE to those that have been better since a time. \return whether one took it
    static bool Offer(UeChannel& ue, const std::vector<Neighbour>& better, Nanos since);

    bool m_on{};
    double m_margin{};
    Time m_timeToTrigger;
    std::map<uint32_t, std::vector<Neighbour>> m_better; //!< by UE; no list is empty
};

} // namespace ns3::slicing

#endif // SLICING_CELL_SELECTION_H
