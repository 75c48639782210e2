// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LINK_H
#define SLICING_LINK_H

#include "ns3/slicing-carrier.h"
#include "ns3/slicing-ue-channel.h"

namespace ns3::slicing
{

/// The SINRs at which a cell changes MCS, for one direction and block error target.
class LinkModel
{
  public:
    LinkModel(const RadioParameters& parameters,
              const Carrier& carrier,
              Direction direction,
              double target);

    /// \return the lowest linear SINR at which the MCS is chosen
    double Threshold(uint32_t mcs) const
    {
        return m_thresholds[mcs];
    }

    /// \param sinr linear, and summed over the attempts (chase combining)
    double ErrorRate(double sinr, uint32_t mcs, uint32_t bytes, uint32_t uses) const
    {
        if (m_fixedBler >= 0)
        {
            return m_fixedBler;
        }
        return sinr >= m_safe[mcs] ? 0 : ComputeErrorRate(sinr, mcs, bytes, uses);
    }

  private:
    friend class Link;

    double ComputeErrorRate(double sinr, uint32_t mcs, uint32_t bytes, uint32_t uses) const;

    Direction m_direction;
    const std::vector<Mcs>* m_table;
    int32_t m_fixedMcs;
    double m_fixedBler;
    double m_gap;
    Nanos m_reportPeriod;
    Nanos m_reportDelay;
    bool m_outerLoop;
    double m_onFailure; //!< the outer loop's factors
    double m_onSuccess;
    std::vector<double> m_thresholds;
    std::vector<double> m_safe; //!< above this, errors are too rare to be drawn
};

/// Chooses the MCS of one UE in one direction, from delayed reports and an outer loop.
class Link
{
  public:
    /// \return the MCS for a transmission that is decided now
    uint32_t GetMcs(const LinkModel& model, UeChannel& channel, Nanos now)
    {
        if (now >= m_nextReport)
        {
            Report(model, channel, now);
        }
        return m_mcs;
    }

    /// Tells the outer loop how a first transmission went.
    void Feedback(const LinkModel& model, bool success)
    {
        // At either end of the table, the loop would wind up with no effect on the error rate.
        if (model.m_outerLoop && (success ? m_mcs + 1 < model.m_thresholds.size() : m_mcs > 0))
        {
            // It acts at once: waiting for the next report, it would fail until then and overshoot.
            m_correction *= success ? model.m_onSuccess : model.m_onFailure;
            Choose(model);
        }
    }

  private:
    void Report(const LinkModel& model, UeChannel& channel, Nanos now);
    void Choose(const LinkModel& model);

    Nanos m_nextReport{0};
    double m_reported{0};
    double m_correction{1};
    uint32_t m_mcs{0};
};

} // namespace ns3::slicing

#endif // SLICING_LINK_H
