// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_AQM_H
#define SLICING_AQM_H

#include "slicing-source.h"

#include "ns3/nstime.h"
#include "ns3/object.h"

namespace ns3::slicing
{

/**
 * Active queue management. Each UE's queue in each direction gets a copy of its slice's. ns-3's
 * queue discs cannot serve: they read the simulator's clock, which the slot model runs behind, and
 * hold packets where the scheduler and the meters would not see them.
 */
class Aqm : public Object
{
  public:
    static TypeId GetTypeId();

    virtual Ptr<Aqm> Copy() const = 0;

    /**
     * Called for each packet as its first byte is about to be sent.
     * \param sojourn the time since its arrival
     * \param bytesBehind those of the packets after it
     * \return whether it is to signal congestion, by a mark or else by being dropped
     */
    virtual bool Signals(Nanos now, Nanos sojourn, uint64_t bytesBehind) = 0;

    bool UsesEcn() const
    {
        return m_useEcn;
    }

    /// \return whether a packet that takes marks gets one for its sojourn alone
    bool ExceedsCeThreshold(Nanos sojourn) const
    {
        return !m_ceThreshold.IsZero() && sojourn > m_ceThreshold.GetNanoSeconds();
    }

  private:
    bool m_useEcn{};
    Time m_ceThreshold;
};

/// Controlled Delay (RFC 8289).
class CoDelAqm : public Aqm
{
  public:
    static TypeId GetTypeId();

    Ptr<Aqm> Copy() const override;
    bool Signals(Nanos now, Nanos sojourn, uint64_t bytesBehind) override;

  private:
    Time m_target;
    Time m_interval;

    Nanos m_firstAbove{NEVER}; //!< when the sojourn will have been above the target for an interval
    Nanos m_next{0};           //!< of the next signal
    uint32_t m_count{0};
    uint32_t m_lastCount{0};
    bool m_signalling{false};
};

} // namespace ns3::slicing

#endif // SLICING_AQM_H
