// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_BASELINE_SHARING_H
#define SLICING_BASELINE_SHARING_H

#include "slicing-sharing.h"

namespace ns3::slicing
{

/// No slicing: proportional fair over all UEs of the cell.
class NoSlicingSharing : public SharingPolicy
{
  public:
    static TypeId GetTypeId();
    void Divide(const SlotToShare& slot, std::vector<Claim>& claims) const override;
    std::optional<double> GetFixedShare(const Slice& slice) const override;
    bool IsPooled() const override;
};

/// Slices take all they need in the order of their Priority, or the agent's. Equals share equally.
class StrictPrioritySharing : public SharingPolicy
{
  public:
    static TypeId GetTypeId();
    void Divide(const SlotToShare& slot, std::vector<Claim>& claims) const override;
    std::optional<double> GetFixedShare(const Slice& slice) const override;
};

/**
 * NVS by resource (Kokku et al., 2012): each slot goes whole to the backlogged slice that is
 * furthest behind its reserved share of slots, which is its share of the RBs.
 */
class NvsResourceSharing : public SharingPolicy
{
  public:
    static TypeId GetTypeId();
    void Divide(const SlotToShare& slot, std::vector<Claim>& claims) const override;
};

/**
 * NVS by rate: each slot goes whole to the backlogged slice that is furthest behind its reserved
 * rate, which is its MinRate, or else its share of the RBs times ReferenceRate.
 */
class NvsRateSharing : public SharingPolicy
{
  public:
    static TypeId GetTypeId();
    void Divide(const SlotToShare& slot, std::vector<Claim>& claims) const override;
    std::optional<double> GetFixedShare(const Slice& slice) const override;

  private:
    DataRate m_referenceRate;
};

} // namespace ns3::slicing

#endif // SLICING_BASELINE_SHARING_H
