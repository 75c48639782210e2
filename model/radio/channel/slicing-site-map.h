// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SITE_MAP_H
#define SLICING_SITE_MAP_H

#include "slicing-path-loss.h"
#include "slicing-ue-channel.h"

namespace ns3::slicing
{

/// Where the gNBs of an environment stand. Those in one place are sectors, and share their paths.
class SiteMap
{
  public:
    /// What a UE hears.
    struct Survey
    {
        double gain; //!< of the path to its own gNB, linear and with the antenna's
        bool direct; //!< that path is in line of sight, outdoors
        std::vector<UeChannel::Path> others;
    };

    /// \param wrapAround the shift from the layout to a copy that adjoins it, or 0
    void Lay(const std::vector<Site*>& sites, const Vector& wrapAround);

    /// \param places how many places besides that of its own gNB the UE hears, nearest first
    Survey Look(PathLoss& pathLoss,
                const Site& own,
                Ptr<MobilityModel> ue,
                IndoorKind indoor,
                uint32_t places) const;

  private:
    struct Place
    {
        Ptr<MobilityModel> mobility;
        std::vector<Site*> sectors;
    };

    std::vector<Place> m_places;
    std::vector<Vector> m_shifts; //!< to the layout and to each copy
};

/// \return whether it stays where it is put
bool IsStill(Ptr<MobilityModel> mobility);

} // namespace ns3::slicing

#endif // SLICING_SITE_MAP_H
