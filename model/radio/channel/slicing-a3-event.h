// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_A3_EVENT_H
#define SLICING_A3_EVENT_H

#include "slicing-ue-channel.h"

namespace ns3::slicing
{

/// Event A3 of TS 38.331 clause 5.5.4.4, for one UE: a neighbour has been the better cell for a
/// time.
class A3Event
{
  public:
    /**
     * Takes a measurement.
     * \param toBeat the power from the serving cell in mW per RB, times the hysteresis
     * \return the neighbours that have beaten it for the time to trigger, the strongest first
     */
    std::vector<Site*> Measure(const std::vector<UeChannel::Path>& neighbours,
                               double toBeat,
                               Nanos now,
                               Nanos timeToTrigger);

    /// \return whether a neighbour was better at the last measurement
    bool IsPending() const
    {
        return !m_better.empty();
    }

  private:
    struct Better
    {
        Site* site;
        double power;
        Nanos since;
    };

    std::vector<Better> m_better;
};

} // namespace ns3::slicing

#endif // SLICING_A3_EVENT_H
