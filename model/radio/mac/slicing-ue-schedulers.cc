// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ue-schedulers.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(ProportionalFairScheduler);
NS_OBJECT_ENSURE_REGISTERED(RoundRobinScheduler);
NS_OBJECT_ENSURE_REGISTERED(EarliestDeadlineScheduler);
NS_OBJECT_ENSURE_REGISTERED(MaxRateScheduler);
NS_OBJECT_ENSURE_REGISTERED(WaterFillingScheduler);
NS_OBJECT_ENSURE_REGISTERED(WeightedScheduler);

namespace
{

template <typename T>
TypeId
RegisterScheduler(const char* name)
{
    static TypeId tid =
        TypeId(name).SetParent<UeScheduler>().SetGroupName("Slicing").AddConstructor<T>();
    return tid;
}

/// \return a number below 1 that rises with the UE's wait, to decide between equals
double
GetWait(const UeInfo& ue)
{
    return 1 - 1 / static_cast<double>(ue.GetSlotsSinceServed());
}

} // namespace

TypeId
ProportionalFairScheduler::GetTypeId()
{
    return RegisterScheduler<ProportionalFairScheduler>("ns3::slicing::ProportionalFairScheduler");
}

double
ProportionalFairScheduler::GetMetric(const UeInfo& ue) const
{
    // The order is that of rate over mean, and a mean of 0 needs no exception.
    return -ue.GetMeanRate() / ue.GetRate();
}

bool
ProportionalFairScheduler::KeepsOrder() const
{
    return true;
}

TypeId
RoundRobinScheduler::GetTypeId()
{
    return RegisterScheduler<RoundRobinScheduler>("ns3::slicing::RoundRobinScheduler");
}

double
RoundRobinScheduler::GetMetric(const UeInfo& ue) const
{
    return -static_cast<double>(ue.GetTurn());
}

bool
RoundRobinScheduler::KeepsOrder() const
{
    return true;
}

TypeId
EarliestDeadlineScheduler::GetTypeId()
{
    return RegisterScheduler<EarliestDeadlineScheduler>("ns3::slicing::EarliestDeadlineScheduler");
}

double
EarliestDeadlineScheduler::GetMetric(const UeInfo& ue) const
{
    return static_cast<double>(ue.GetHeadOfLineDelay().GetTimeStep());
}

TypeId
MaxRateScheduler::GetTypeId()
{
    return RegisterScheduler<MaxRateScheduler>("ns3::slicing::MaxRateScheduler");
}

double
MaxRateScheduler::GetMetric(const UeInfo& ue) const
{
    return ue.GetRate() + GetWait(ue);
}

bool
MaxRateScheduler::KeepsOrder() const
{
    return true;
}

TypeId
WaterFillingScheduler::GetTypeId()
{
    return RegisterScheduler<WaterFillingScheduler>("ns3::slicing::WaterFillingScheduler");
}

double
WaterFillingScheduler::GetMetric(const UeInfo& ue) const
{
    return GetWait(ue) - ue.GetRbs();
}

bool
WaterFillingScheduler::RanksEachRb() const
{
    return true;
}

TypeId
WeightedScheduler::GetTypeId()
{
    return RegisterScheduler<WeightedScheduler>("ns3::slicing::WeightedScheduler");
}

double
WeightedScheduler::GetMetric(const UeInfo& ue) const
{
    // Sainte-Lague's divisors, which favour neither large nor small weights.
    return ue.GetWeight() * static_cast<double>(ue.GetSlotsSinceServed()) / (ue.GetRbs() + 0.5);
}

bool
WeightedScheduler::RanksEachRb() const
{
    return true;
}

} // namespace ns3::slicing
