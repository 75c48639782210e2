// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LINK_ADAPTATION_H
#define SLICING_LINK_ADAPTATION_H

#include "ns3/slicing-decoder.h"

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
            double target,
            uint32_t repetitions);

  private:
    friend class LinkAdaptation;

    /// \param near an MCS from which the search starts
    uint32_t Choose(double sinr, uint32_t near) const;

    const Decoder& m_decoder;
    Direction m_direction;
    int32_t m_fixedMcs;
    Nanos m_reportPeriod;
    Nanos m_reportDelay;
    bool m_outerLoop;
    double m_onFailure; //!< the outer loop's factors
    double m_onSuccess;
    double m_maxCorrection;
    double m_leastSinr{0};            //!< below this, a UE is out of range
    std::vector<double> m_thresholds; //!< the lowest linear SINR at which each MCS is chosen
};

/// The width and the MCS of a grant.
struct GrantSize
{
    uint32_t rbs;
    uint32_t mcs;
};

/// Chooses the MCS of one UE in one direction, from delayed reports and an outer loop.
class LinkAdaptation
{
  public:
    Nanos GetNextReport() const
    {
        return m_nextReport;
    }

    bool IsDue(Nanos now) const
    {
        return now >= m_nextReport;
    }

    /// Takes any report that is due. The functions below use the latest.
    void Update(const McsRule& rule, UeChannel& channel, Nanos now)
    {
        if (IsDue(now))
        {
            Report(rule, channel, now);
        }
    }

    /// \return the MCS for the whole band, at full power
    uint32_t GetMcs() const
    {
        return m_mcs;
    }

    /// \return the linear SINR of the whole band; 0 if the UE is out of range
    double GetSinr() const
    {
        return m_reported;
    }

    /// \return the linear SINR at which the UE hears the control channel
    double GetControlSinr() const
    {
        return m_controlSinr;
    }

    bool HasSubbands() const
    {
        return m_hasSubbands;
    }

    double GetSinr(uint32_t rbg) const
    {
        return m_hasSubbands ? m_subbands[rbg] : m_reported;
    }

    /// \return the widest grant that lowers no RB's power
    uint32_t GetFullPowerRbs() const
    {
        return static_cast<uint32_t>(m_fullPowerRbs);
    }

    /// \return the MCS for a grant of so many RBs in these RBGs
    uint32_t GetMcs(const McsRule& rule, uint64_t rbgs, uint32_t rbs) const;

    /**
     * For a UE that spreads its power the thinner the wider its grant is.
     * \return the narrowest grant that carries the bytes, or else the one that carries the most
     */
    GrantSize FitPower(const McsRule& rule,
                       const SlotFormat& format,
                       uint64_t bytes,
                       uint32_t mostRbs) const;

    /// Makes the UE out of range until a time, as in a handover.
    void Interrupt(Nanos until)
    {
        m_reported = 0;
        m_nextReport = until;
    }

    /// Tells the outer loop how a first transmission went.
    void Feedback(const McsRule& rule, bool success, uint32_t mcs)
    {
        // At either end of the table, the loop would wind up with no effect on the error rate.
        if (rule.m_outerLoop && (success ? mcs + 1 < rule.m_thresholds.size() : mcs > 0))
        {
            Correct(rule, success);
        }
    }

  private:
    void Report(const McsRule& rule, UeChannel& channel, Nanos now);
    void Correct(const McsRule& rule, bool success);

    Nanos m_nextReport{0};
    double m_reported{0};
    double m_correction{1};
    float m_controlSinr{0};
    float m_fullPowerRbs{MAX_RBS};
    uint32_t m_mcs{0};
    bool m_hasSubbands{false};
    std::vector<float> m_subbands;
};

} // namespace ns3::slicing

#endif // SLICING_LINK_ADAPTATION_H
