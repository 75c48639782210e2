// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LOAD_H
#define SLICING_LOAD_H

#include "slicing-law.h"
#include "slicing-source.h"

#include <map>

namespace ns3::slicing
{

/// A factor on traffic that changes in steps over time. It is 1 until it is first set.
class LoadSchedule : public SimpleRefCount<LoadSchedule>
{
  public:
    static constexpr double LOWEST = 0.01;
    static constexpr double HIGHEST = 100;

    /// A span of time with one factor.
    struct Step
    {
        Nanos start;
        Nanos end;
        double factor;
    };

    /// Sets the factor from a time to the next step. What has been drawn already stays as it is.
    void Set(Time from, double factor);

    Step GetStep(Nanos time) const;

    /// Begins a new epoch of the scaled demand, as Set does.
    void Revise()
    {
        ++m_revision;
    }

    uint64_t GetRevision() const
    {
        return m_revision;
    }

    /// \return for the frame model: the demand times the factor, rounded, but to no less than 1 RB
    Ptr<Law> Scale(Ptr<Law> demand);

    /**
     * \param source checked, and with its streams assigned
     * \return a source with the same packets, whose clock runs the factor times as fast
     */
    Ptr<Source> Scale(Ptr<Source> source);

  private:
    std::map<Nanos, double> m_factors{{0, 1}};
    uint64_t m_revision{0};
};

} // namespace ns3::slicing

#endif // SLICING_LOAD_H
