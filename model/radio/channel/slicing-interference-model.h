// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_INTERFERENCE_MODEL_H
#define SLICING_INTERFERENCE_MODEL_H

#include "slicing-site.h"

#include "ns3/nstime.h"

namespace ns3::slicing
{

class RadioEnvironment;

/// The part of a RadioEnvironment that says how sites disturb each other, and when that is
/// measured.
class InterferenceModel
{
  public:
    /// Adds the attributes to the TypeId of the environment.
    static TypeId AddAttributes(TypeId tid, InterferenceModel RadioEnvironment::*part);

    /// Throws an Error if the attributes contradict each other.
    void Validate() const;

    uint32_t GetInterferers() const
    {
        return m_interferers;
    }

    bool IsByRbg() const
    {
        return m_kind == BY_RBG;
    }

    Time GetPeriod() const
    {
        return m_period;
    }

    /// Tells the sites of each other. \return whether they have just begun to interfere
    bool Connect(const std::vector<Site*>& sites, Nanos now);

    /// \return the end of the present span, unless the period ends first
    Nanos GetLatestUpdate() const;

    /// Ends a span, whose slots the sites have run.
    void Update(const std::vector<Site*>& sites, Nanos end);

  private:
    enum Kind
    {
        WIDEBAND,
        BY_RBG
    };

    uint32_t m_interferers{};
    Kind m_kind{};
    double m_downlinkLoad{};
    Time m_period;

    bool m_running{false};
    Nanos m_start{0};
    Nanos m_lastUpdate{0};
};

} // namespace ns3::slicing

#endif // SLICING_INTERFERENCE_MODEL_H
