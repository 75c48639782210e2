// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_UE_SCHEDULERS_H
#define SLICING_UE_SCHEDULERS_H

#include "ns3/slicing-ue-scheduler.h"

namespace ns3::slicing
{

/// The UE with the highest present rate over its mean rate goes first.
class ProportionalFairScheduler final : public UeScheduler
{
  public:
    static TypeId GetTypeId();
    double GetMetric(const UeInfo& ue) const override;
    bool KeepsOrder() const override;
};

/// UEs take turns, and the busy ones get equal RBs.
class RoundRobinScheduler final : public UeScheduler
{
  public:
    static TypeId GetTypeId();
    double GetMetric(const UeInfo& ue) const override;
    bool KeepsOrder() const override;
};

/// The oldest packet goes first, since all of a slice's packets have one delay bound.
class EarliestDeadlineScheduler : public UeScheduler
{
  public:
    static TypeId GetTypeId();
    double GetMetric(const UeInfo& ue) const override;
};

/// The UE with the best channel goes first. Equals take turns.
class MaxRateScheduler final : public UeScheduler
{
  public:
    static TypeId GetTypeId();
    double GetMetric(const UeInfo& ue) const override;
    bool KeepsOrder() const override;
};

/// Raises the smallest grants of a slot, until each UE has enough or the RBs are spent.
class WaterFillingScheduler : public UeScheduler
{
  public:
    static TypeId GetTypeId();
    double GetMetric(const UeInfo& ue) const override;
    bool RanksEachRb() const override;
};

/// Divides each slot in proportion to the UEs' weights, times the slots that each has waited.
class WeightedScheduler : public UeScheduler
{
  public:
    static TypeId GetTypeId();
    double GetMetric(const UeInfo& ue) const override;
    bool RanksEachRb() const override;
};

} // namespace ns3::slicing

#endif // SLICING_UE_SCHEDULERS_H
