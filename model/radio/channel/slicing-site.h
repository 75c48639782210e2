// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SITE_H
#define SLICING_SITE_H

#include "ns3/mobility-model.h"
#include "ns3/slicing-types.h"

#include <vector>

namespace ns3::slicing
{

class UeChannel;

/// A gNB as the RadioEnvironment sees it. Powers are in mW per RB.
class Site
{
  public:
    virtual ~Site() = default;

    /// Runs the slots that start before the present time.
    virtual void CatchUp() = 0;

    /// Takes over a UE that now hears this site best, if the site can serve it.
    virtual void TakeOver(UeChannel& ue) = 0;

    Ptr<MobilityModel> mobility;
    PerDirection<double> power{};
    PerDirection<double> noise{};
    PerDirection<double> rbsPerNano{};  //!< at full load
    std::array<double, 16> sinrOfCqi{}; //!< linear

    bool hasNeighbours{false};
    uint64_t version{0}; //!< rises when interference changes
    uint64_t downlinkRbs{0};
    std::vector<UeChannel*> transmitters;
    double meanDownlinkPower{0}; //!< its power times its load
    double uplinkInterference{0};
};

/// Turns the RBs that the sites and their UEs have used over a span into the interference of the
/// next.
void UpdateInterference(const std::vector<Site*>& sites, Nanos span);

} // namespace ns3::slicing

#endif // SLICING_SITE_H
