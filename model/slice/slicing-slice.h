// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SLICE_H
#define SLICING_SLICE_H

#include "slicing-aqm.h"
#include "slicing-load.h"
#include "slicing-qoe-meter.h"
#include "slicing-types.h"
#include "slicing-ue-scheduler.h"

#include "ns3/data-rate.h"
#include "ns3/nstime.h"
#include "ns3/object.h"
#include "ns3/slicing-sealed.h"

#include <algorithm>
#include <string>

namespace ns3::slicing
{

/// The values are the standard slice/service types of TS 23.501.
enum Service
{
    EMBB = 1,
    URLLC = 2,
    MMTC = 3
};

/// How a UE with an empty queue gets its first uplink grant.
enum UplinkAccess
{
    ACCESS_BY_SERVICE,
    SCHEDULING_REQUEST,
    CONFIGURED_GRANT,
    RANDOM_ACCESS
};

/// Whether the RLC retransmits what HARQ has given up.
enum RlcMode
{
    RLC_BY_SERVICE,
    ACKNOWLEDGED_MODE,
    UNACKNOWLEDGED_MODE
};

/// The unit of time in which a slice is scheduled.
enum Scheduling
{
    SCHEDULING_BY_SERVICE,
    BY_SLOT,
    BY_MINI_SLOT
};

/// What a slice is promised, in each direction, over a sliding window.
struct Sla
{
    Time delayBound;
    double delayPercentile; //!< this percentage of packets arrives within the bound
    DataRate minRate;       //!< owed to the slice as a whole, but never more than it offered
    double maxLoss;         //!< share of packets
    bool lateIsLost{false}; //!< a packet that misses the bound counts towards maxLoss

    bool operator==(const Sla& other) const
    {
        return delayBound == other.delayBound && delayPercentile == other.delayPercentile &&
               minRate == other.minRate && maxLoss == other.maxLoss &&
               lateIsLost == other.lateIsLost;
    }
};

/// Describes a slice. It holds no state of a run, so one object may serve several cells.
class Slice : public Object, public Sealed
{
  public:
    static TypeId GetTypeId();

    /// Throws an Error if the attributes contradict each other.
    void Validate() const;

    Sla GetSla() const;
    DataRate GetMinRate() const;
    uint8_t GetSst() const;
    /// \return the 5QI priority level: the lower number wins
    uint32_t GetPriority() const;
    double GetBlerTarget() const;
    UplinkAccess GetUplinkAccess() const;
    RlcMode GetRlcMode() const;
    /// \return whether it is scheduled by the mini-slot, in a cell that has them
    bool TakesMiniSlots() const;

    /// \return the RBs of a band that MinRatio and DedicatedRatio guarantee
    uint32_t GetGuaranteedRbs(uint32_t band) const
    {
        return RbsOf(std::max(minRatio, dedicatedRatio), band);
    }

    /// \return the RBs of a band that are never lent
    uint32_t GetDedicatedRbs(uint32_t band) const
    {
        return RbsOf(dedicatedRatio, band);
    }

    /// \return the RBs of a band that MaxRatio allows, but no fewer than MinRb
    uint32_t GetMostRbs(uint32_t band) const
    {
        return std::max(RbsOf(maxRatio, band), std::min(minRb, band));
    }

    // The attributes that depend on neither the service nor the 5QI. GetTypeId describes them.
    std::string name;
    Service service{};
    uint32_t sd{};
    uint32_t minRb{};
    double weight{};
    Time start;
    Time stop;
    Ptr<Law> demand;
    Time demandPeriod;
    Ptr<QoeSla> qoe;
    double feePrice{};
    double rbPenaltyPrice{};
    double delayPenaltyPrice{};
    double dedicatedRatio{};
    double minRatio{};
    double maxRatio{};
    Ptr<UeScheduler> scheduler;
    uint32_t queueLimit{};
    Time discardTime;
    Ptr<Aqm> aqm; //!< which each queue copies; may be null
    Scheduling scheduling{};
    uint32_t repetitions{};
    uint32_t configuredGrantRbs{};
    Time semiPersistentPeriod;

    // Set by a scenario, which gives each cell a Slice of its own.
    Ptr<LoadSchedule> load; //!< null unless its load may change
    bool offered{true};     //!< if false, it only keeps the ids alike in cells that differ

  private:
    static uint32_t RbsOf(double percent, uint32_t band)
    {
        return percent == 0 ? 0 : static_cast<uint32_t>(percent * band / 100 + 1e-9);
    }

    uint32_t m_fiveQi{};
    Time m_delayBound;
    double m_delayPercentile{};
    DataRate m_minRate;
    double m_maxLoss{};
    uint8_t m_sst{};
    uint32_t m_priority{};
    double m_blerTarget{};
    UplinkAccess m_access{};
    RlcMode m_rlcMode{};
};

} // namespace ns3::slicing

#endif // SLICING_SLICE_H
