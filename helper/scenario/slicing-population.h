// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_POPULATION_H
#define SLICING_POPULATION_H

#include "slicing-presence.h"
#include "slicing-scenario.h"

#include "ns3/mobility-model.h"
#include "ns3/slicing-controller.h"
#include "ns3/slicing-three-gpp-paths.h"

namespace ns3::slicing
{

/// A UE of a scenario, with all that is the same on every model.
struct PlacedUe
{
    /// Tells a callback when the UE comes and goes, beginning with whether it is there at first.
    void Follow(Presence& presence, const std::function<void(bool)>& change) const;

    uint32_t cell;
    SliceId slice;
    uint32_t number; //!< within its slice and cell
    const SlicePlan::Group* group;
    Ptr<MobilityModel> mobility;      //!< on a node of its own
    IndoorKind indoor;                //!< by the group's IndoorShare
    std::vector<Ptr<Source>> sources; //!< checked, and with their streams assigned
};

/**
 * Makes the UEs of a cell, slice by slice.
 * \param controller has the cell and the scenario's slices
 * \param bytesPerDemandRb the IP bytes that one RB of a slice's Demand stands for in a frame
 */
std::vector<PlacedUe> PlaceUes(const Scenario& scenario,
                               uint32_t cell,
                               Controller& controller,
                               double bytesPerDemandRb);

/// \return a mobility model that stays at a place, on a node of its own
Ptr<MobilityModel> StandAt(const Vector& position);

} // namespace ns3::slicing

#endif // SLICING_POPULATION_H
