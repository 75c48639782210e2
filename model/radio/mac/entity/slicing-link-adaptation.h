// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LINK_ADAPTATION_H
#define SLICING_LINK_ADAPTATION_H

#include "ns3/slicing-decoder.h"
#include "ns3/slicing-ue-channel.h"

namespace ns3::slicing
{

/// How a cell chooses the MCS, for one direction and block error target.
class McsRule
{
  public:
    McsRule(const RadioParameters& parameters,
            const Carrier& carrier,
            const Decoder& decoder,
            Direction direction,
            double target);

  private:
    friend class LinkAdaptation;

    Direction m_direction;
    int32_t m_fixedMcs;
    Nanos m_reportPeriod;
    Nanos m_reportDelay;
    bool m_outerLoop;
    double m_onFailure; //!< the outer loop's factors
    double m_onSuccess;
    std::vector<double> m_thresholds; //!< the lowest linear SINR at which each MCS is chosen
};

/// Chooses the MCS of one UE in one direction, from delayed reports and an outer loop.
class LinkAdaptation
{
  public:
    /// \return the MCS for a transmission that is decided now
    uint32_t GetMcs(const McsRule& rule, UeChannel& channel, Nanos now)
    {
        if (now >= m_nextReport)
        {
            Report(rule, channel, now);
        }
        return m_mcs;
    }

    /// \return the linear SINR of the latest report
    double GetSinr() const
    {
        return m_reported;
    }

    /// Tells the outer loop how a first transmission went.
    void Feedback(const McsRule& rule, bool success)
    {
        // At either end of the table, the loop would wind up with no effect on the error rate.
        if (rule.m_outerLoop && (success ? m_mcs + 1 < rule.m_thresholds.size() : m_mcs > 0))
        {
            // It acts at once: waiting for the next report, it would fail until then and overshoot.
            m_correction *= success ? rule.m_onSuccess : rule.m_onFailure;
            Choose(rule);
        }
    }

  private:
    void Report(const McsRule& rule, UeChannel& channel, Nanos now);
    void Choose(const McsRule& rule);

    Nanos m_nextReport{0};
    double m_reported{0};
    double m_correction{1};
    uint32_t m_mcs{0};
};

} // namespace ns3::slicing

#endif // SLICING_LINK_ADAPTATION_H
