// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FADING_MODEL_H
#define SLICING_FADING_MODEL_H

#include "slicing-fast-fading.h"
#include "slicing-path-loss.h"
#include "slicing-site.h"

#include "ns3/nstime.h"

namespace ns3::slicing
{

/// The part of a RadioEnvironment that gives each UE the fast fading that the attributes describe.
class FadingModel
{
  public:
    /// What the fading of a UE depends on.
    struct Circumstances
    {
        const PathLoss& pathLoss;
        const Site& site;
        double speed; //!< in m/s
        bool direct;  //!< outdoors in line of sight
    };

    /// Adds the attributes to the TypeId of the environment.
    static TypeId AddAttributes(TypeId tid, FadingModel RadioEnvironment::*part);

    /// Throws an Error if the attributes contradict each other.
    void Validate() const;

    bool IsOn() const
    {
        return m_on;
    }

    bool IsSelective() const
    {
        return m_on && m_profile != FLAT_PROFILE;
    }

    FastFading Make(Random random, Direction direction, const Circumstances& now) const;

    /// Follows a change of speed, of cell or of the line of sight.
    void Update(FastFading& fading, Direction direction, const Circumstances& now) const;

  private:
    double GetDoppler(const Circumstances& now) const;
    FadingTable::Shape GetShape(Direction direction, const Circumstances& now) const;

    bool m_on{};
    double m_doppler{};
    double m_ricianK{};
    DelayProfile m_profile{};
    Time m_delaySpread;
    uint32_t m_antennas{};
};

} // namespace ns3::slicing

#endif // SLICING_FADING_MODEL_H
