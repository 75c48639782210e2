// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-slice.h"

#include "slicing-five-qi.h"

#include "ns3/double.h"
#include "ns3/pointer.h"
#include "ns3/slicing-compat.h"
#include "ns3/slicing-error.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(Slice);

namespace
{

constexpr double BY_SERVICE = -1;

struct ServiceDefaults
{
    int delayBoundMs;
    uint32_t priority;
    double delayPercentile;
    double maxLoss;
    double blerTarget;
    UplinkAccess access;
};

/// Bounds and priorities are those of 5QI 7, 82 and 9; loss ratios are those of the thesis.
const ServiceDefaults&
DefaultsOf(Service service)
{
    static const std::array<ServiceDefaults, 3> defaults{{
        {100, 70, 95, 1e-3, 0.1, SCHEDULING_REQUEST},
        {10, 19, 99, 1e-5, 1e-3, CONFIGURED_GRANT},
        {300, 90, 90, 1e-1, 0.1, RANDOM_ACCESS},
    }};
    return defaults.at(service - EMBB);
}

} // namespace

TypeId
Slice::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::Slice")
            .SetParent<Object>()
            .SetGroupName("Slicing")
            .AddConstructor<Slice>()
            .AddAttribute("Name",
                          "The slice's name in results; unique in its cell.",
                          StringValue(""),
                          UntilSealed(MakeStringAccessor(&Slice::name)),
                          MakeStringChecker())
            .AddAttribute(
                "Service",
                "The kind of service, which sets the defaults of the SLA and of the uplink access.",
                ChoiceValue<Service>(EMBB),
                UntilSealed(MakeChoiceAccessor<Service>(&Slice::service)),
                MakeEnumChecker(EMBB, "eMBB", URLLC, "URLLC", MMTC, "mMTC"))
            .AddAttribute("FiveQi",
                          "A standard 5QI of TS 23.501, which sets the defaults of the SLA and the "
                          "priority in place of the service; 0 means none.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&Slice::m_fiveQi),
                          MakeUintegerChecker<uint32_t>(0, 255))
            .AddAttribute("Sst",
                          "The S-NSSAI's slice/service type; 0 takes the service's standard value.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&Slice::m_sst),
                          MakeUintegerChecker<uint8_t>())
            .AddAttribute("Sd",
                          "The S-NSSAI's slice differentiator; 16777215 means none.",
                          UintegerValue(0xFFFFFF),
                          MakeUintegerAccessor(&Slice::sd),
                          MakeUintegerChecker<uint32_t>(0, 0xFFFFFF))
            .AddAttribute(
                "MinRb",
                "RBs per slot that the slice gets in each direction, whatever the agent asks.",
                UintegerValue(1),
                UntilSealed(MakeUintegerAccessor(&Slice::minRb)),
                MakeUintegerChecker<uint32_t>(0, MAX_RBS))
            .AddAttribute("Weight",
                          "The slice's weight in the split of the static agent.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&Slice::weight),
                          MakeDoubleChecker<double>(0, 1e9))
            .AddAttribute("Start",
                          "When the slice asks to be admitted.",
                          TimeValue(Seconds(0)),
                          MakeTimeAccessor(&Slice::start),
                          MakeTimeChecker(Seconds(0)))
            .AddAttribute("Stop",
                          "When the slice leaves; 0 means never.",
                          TimeValue(Seconds(0)),
                          MakeTimeAccessor(&Slice::stop),
                          MakeTimeChecker(Seconds(0)))
            .AddAttribute("Demand",
                          "The law of the slice's downlink demand in RBs per slot.",
                          PointerValue(),
                          UntilSealed(MakePointerAccessor(&Slice::demand)),
                          MakePointerChecker<Law>())
            .AddAttribute("Qoe",
                          "The part of the SLA that is stated as applications see it.",
                          PointerValue(),
                          MakePointerAccessor(&Slice::qoe),
                          MakePointerChecker<QoeSla>())
            .AddAttribute("DemandPeriod",
                          "How long a draw of Demand lasts on the models with packets. The frame "
                          "model draws once a frame.",
                          TimeValue(MilliSeconds(10)),
                          UntilSealed(MakeTimeAccessor(&Slice::demandPeriod)),
                          MakeTimeChecker(MicroSeconds(125), Days(1)))
            .AddAttribute("DelayBound",
                          "The SLA's delay bound L; 0 takes 100 ms for eMBB, 10 ms for URLLC and "
                          "300 ms for mMTC.",
                          TimeValue(Seconds(0)),
                          MakeTimeAccessor(&Slice::m_delayBound),
                          MakeTimeChecker(Seconds(0), Seconds(100)))
            .AddAttribute("DelayPercentile",
                          "The percentage of packets that must arrive within the bound; 0 takes 95 "
                          "for eMBB, 99 for URLLC and 90 for mMTC.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&Slice::m_delayPercentile),
                          MakeDoubleChecker<double>(0, 100))
            .AddAttribute(
                "MinRate",
                "The rate that the SLA owes the slice in each direction, if it offers as much.",
                DataRateValue(DataRate(0)),
                MakeDataRateAccessor(&Slice::m_minRate),
                MakeDataRateChecker())
            .AddAttribute("MaxLoss",
                          "The share of packets that the SLA lets be lost; -1 takes 1e-3 for eMBB, "
                          "1e-5 for URLLC and 0.1 for mMTC.",
                          DoubleValue(BY_SERVICE),
                          MakeDoubleAccessor(&Slice::m_maxLoss),
                          MakeDoubleChecker<double>(BY_SERVICE, 1))
            .AddAttribute("FeePrice",
                          "Multiplies the reward's fee for this slice.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&Slice::feePrice),
                          MakeDoubleChecker<double>(0, 1e9))
            .AddAttribute("RbPenaltyPrice",
                          "Multiplies the reward's RB penalty for this slice.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&Slice::rbPenaltyPrice),
                          MakeDoubleChecker<double>(0, 1e9))
            .AddAttribute("DelayPenaltyPrice",
                          "Multiplies the reward's delay penalty for this slice.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&Slice::delayPenaltyPrice),
                          MakeDoubleChecker<double>(0, 1e9))
            .AddAttribute("Priority",
                          "The 5QI priority level, where the lower number wins; 0 takes 70 for "
                          "eMBB, 19 for URLLC and 90 for mMTC.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&Slice::m_priority),
                          MakeUintegerChecker<uint32_t>(0, 127))
            .AddAttribute("DedicatedRatio",
                          "The percentage of RBs that is never lent to other slices (TS 28.541).",
                          DoubleValue(0),
                          UntilSealed(MakeDoubleAccessor(&Slice::dedicatedRatio)),
                          MakeDoubleChecker<double>(0, 100))
            .AddAttribute("MinRatio",
                          "The percentage of RBs that the slice gets whenever it needs them, the "
                          "dedicated part included.",
                          DoubleValue(0),
                          UntilSealed(MakeDoubleAccessor(&Slice::minRatio)),
                          MakeDoubleChecker<double>(0, 100))
            .AddAttribute(
                "MaxRatio",
                "The percentage of RBs that the slice never exceeds, unless its MinRb is more.",
                DoubleValue(100),
                UntilSealed(MakeDoubleAccessor(&Slice::maxRatio)),
                MakeDoubleChecker<double>(0, 100))
            .AddAttribute("Scheduler",
                          "Decides which of the slice's UEs get its RBs.",
                          StringValue("ns3::slicing::ProportionalFairScheduler"),
                          UntilSealed(MakePointerAccessor(&Slice::scheduler)),
                          MakeUeSchedulerChecker())
            .AddAttribute(
                "UplinkAccess",
                "How a UE gets its first uplink grant. ByService takes a scheduling request for "
                "eMBB, a configured grant for URLLC and random access for mMTC.",
                ChoiceValue<UplinkAccess>(ACCESS_BY_SERVICE),
                UntilSealed(MakeChoiceAccessor<UplinkAccess>(&Slice::m_access)),
                MakeEnumChecker(ACCESS_BY_SERVICE,
                                "ByService",
                                SCHEDULING_REQUEST,
                                "SchedulingRequest",
                                CONFIGURED_GRANT,
                                "ConfiguredGrant",
                                RANDOM_ACCESS,
                                "RandomAccess"))
            .AddAttribute("ConfiguredGrantRbs",
                          "The RBs that each UE holds at each of its configured grants, used or "
                          "not; 0 fits a grant to the data, and charges only for that.",
                          UintegerValue(0),
                          UntilSealed(MakeUintegerAccessor(&Slice::configuredGrantRbs)),
                          MakeUintegerChecker<uint32_t>(0, MAX_RBS))
            .AddAttribute("SemiPersistentPeriod",
                          "The time between a UE's downlink occasions, which need no control "
                          "channel; 0 means dynamic scheduling.",
                          TimeValue(Seconds(0)),
                          UntilSealed(MakeTimeAccessor(&Slice::semiPersistentPeriod)),
                          MakeTimeChecker(Seconds(0), Seconds(100)))
            .AddAttribute("Scheduling",
                          "Whether it is scheduled by the Slot or by the MiniSlot. ByService takes "
                          "mini-slots for URLLC, if the cell has MiniSlotSymbols.",
                          ChoiceValue<Scheduling>(SCHEDULING_BY_SERVICE),
                          UntilSealed(MakeChoiceAccessor<Scheduling>(&Slice::scheduling)),
                          MakeEnumChecker(SCHEDULING_BY_SERVICE,
                                          "ByService",
                                          BY_SLOT,
                                          "Slot",
                                          BY_MINI_SLOT,
                                          "MiniSlot"))
            .AddAttribute(
                "Repetitions",
                "How often each HARQ attempt is sent in a row, without waiting for feedback.",
                UintegerValue(1),
                UntilSealed(MakeUintegerAccessor(&Slice::repetitions)),
                MakeUintegerChecker<uint32_t>(1, 32))
            .AddAttribute("RlcMode",
                          "Acknowledged retransmits what HARQ has given up. ByService takes "
                          "Unacknowledged for URLLC, and else Acknowledged.",
                          ChoiceValue<RlcMode>(RLC_BY_SERVICE),
                          UntilSealed(MakeChoiceAccessor<RlcMode>(&Slice::m_rlcMode)),
                          MakeEnumChecker(RLC_BY_SERVICE,
                                          "ByService",
                                          ACKNOWLEDGED_MODE,
                                          "Acknowledged",
                                          UNACKNOWLEDGED_MODE,
                                          "Unacknowledged"))
            .AddAttribute("BlerTarget",
                          "The block error rate that link adaptation aims at; 0 takes 0.001 for "
                          "URLLC and 0.1 otherwise.",
                          DoubleValue(0),
                          UntilSealed(MakeDoubleAccessor(&Slice::m_blerTarget)),
                          MakeDoubleChecker<double>(0, 0.5))
            .AddAttribute("QueueLimit",
                          "The bytes that one UE's queue holds in each direction.",
                          UintegerValue(1000000),
                          UntilSealed(MakeUintegerAccessor(&Slice::queueLimit)),
                          MakeUintegerChecker<uint32_t>(1))
            .AddAttribute(
                "Aqm",
                "The active management of each UE's queues, such as CoDel; if unset, none.",
                PointerValue(),
                UntilSealed(MakePointerAccessor(&Slice::aqm)),
                MakePointerChecker<Aqm>())
            .AddAttribute("DiscardTime",
                          "A packet that has waited this long is dropped, unless a segment of it "
                          "has been sent; 0 means never.",
                          TimeValue(Seconds(0)),
                          UntilSealed(MakeTimeAccessor(&Slice::discardTime)),
                          MakeTimeChecker(Seconds(0)));
    return tid;
}

void
Slice::Validate() const
{
    if (name.empty())
    {
        Fail("a slice needs a Name");
    }
    if (m_fiveQi > 0)
    {
        FindFiveQi(m_fiveQi);
    }
    if (!scheduler)
    {
        Fail("slice '", name, "' has no Scheduler");
    }
    if (configuredGrantRbs > 0 && GetUplinkAccess() != CONFIGURED_GRANT)
    {
        Fail("slice '", name, "': ConfiguredGrantRbs needs UplinkAccess = ConfiguredGrant");
    }
    if (demand)
    {
        demand->ValidateRange(Law::AMOUNT);
    }
    if (!stop.IsZero() && stop <= start)
    {
        Fail("slice '",
             name,
             "': Stop (",
             stop.GetSeconds(),
             " s) is not after Start (",
             start.GetSeconds(),
             " s)");
    }
    if (m_delayPercentile > 0 && m_delayPercentile < 1)
    {
        Fail("slice '", name, "': DelayPercentile is a percentage, such as 99, not a fraction");
    }
    if (m_maxLoss < 0 && m_maxLoss != BY_SERVICE)
    {
        Fail("slice '", name, "': MaxLoss is negative");
    }
    if (std::max(dedicatedRatio, minRatio) > maxRatio ||
        (minRatio > 0 && dedicatedRatio > minRatio))
    {
        Fail("slice '", name, "': the ratios must nest as DedicatedRatio <= MinRatio <= MaxRatio");
    }
}

Sla
Slice::GetSla() const
{
    const auto& byService = DefaultsOf(service);
    Sla sla{MilliSeconds(byService.delayBoundMs),
            byService.delayPercentile,
            m_minRate,
            byService.maxLoss};
    if (m_fiveQi > 0)
    {
        // TS 23.501 clause 5.7.3.4.
        const FiveQi& qos = FindFiveQi(m_fiveQi);
        sla.delayBound = MilliSeconds(qos.delayBudgetMs);
        sla.delayPercentile = qos.delayCritical ? 100 * (1 - qos.errorRate) : 98;
        sla.maxLoss = qos.errorRate;
        sla.lateIsLost = qos.delayCritical;
    }
    sla.delayBound = m_delayBound.IsZero() ? sla.delayBound : m_delayBound;
    sla.delayPercentile = m_delayPercentile > 0 ? m_delayPercentile : sla.delayPercentile;
    sla.maxLoss = m_maxLoss >= 0 ? m_maxLoss : sla.maxLoss;
    return sla;
}

DataRate
Slice::GetMinRate() const
{
    return m_minRate;
}

uint8_t
Slice::GetSst() const
{
    return m_sst > 0 ? m_sst : static_cast<uint8_t>(service);
}

uint32_t
Slice::GetPriority() const
{
    if (m_priority > 0)
    {
        return m_priority;
    }
    return m_fiveQi > 0 ? FindFiveQi(m_fiveQi).priority : DefaultsOf(service).priority;
}

double
Slice::GetBlerTarget() const
{
    return m_blerTarget > 0 ? m_blerTarget : DefaultsOf(service).blerTarget;
}

UplinkAccess
Slice::GetUplinkAccess() const
{
    return m_access != ACCESS_BY_SERVICE ? m_access : DefaultsOf(service).access;
}

RlcMode
Slice::GetRlcMode() const
{
    const RlcMode usual = service == URLLC ? UNACKNOWLEDGED_MODE : ACKNOWLEDGED_MODE;
    return m_rlcMode != RLC_BY_SERVICE ? m_rlcMode : usual;
}

bool
Slice::TakesMiniSlots() const
{
    return scheduling == SCHEDULING_BY_SERVICE ? service == URLLC : scheduling == BY_MINI_SLOT;
}

} // namespace ns3::slicing
