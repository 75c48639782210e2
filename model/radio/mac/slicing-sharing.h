// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SHARING_H
#define SLICING_SHARING_H

#include "ns3/slicing-random.h"
#include "ns3/slicing-slice.h"

#include <algorithm>
#include <optional>
#include <vector>

namespace ns3::slicing
{

/// A slice's line in the Ledger, for one direction. Figures are RBs of one slot.
struct Claim
{
    SliceId id{0};
    const Slice* slice{nullptr};
    uint32_t quota{0};     //!< from the agent
    uint32_t dedicated{0}; //!< TS 28.541's three ratios
    uint32_t guaranteed{0};
    uint32_t ceiling{0};
    uint32_t need{0};  //!< what would empty its queues, at most the whole band
    uint32_t grant{0}; //!< the policy's answer; that of the previous slot on entry

    uint32_t servedBytes{0};          //!< what the previous grant carried
    std::array<double, 2> memory{};   //!< for the policy; 0 when the slice is admitted
    std::optional<double> priority{}; //!< from the agent; the lower number is served first
    uint32_t reserved{
        0}; //!< of the need: held in every slot, so the ledger grants it before the policy
};

/// The slot that is being divided.
struct SlotToShare
{
    int64_t number;
    uint32_t rbs;
    Nanos length;
};

/// Gives out spare RBs in equal parts, raising no claim's grant above limit(claim).
template <typename Limit>
void
Spread(const SlotToShare& slot, uint32_t spare, std::vector<Claim>& claims, Limit limit)
{
    auto unmet = [&limit](const Claim& claim) {
        return std::max(limit(claim), claim.grant) - claim.grant;
    };
    auto countHungry = [&] {
        return static_cast<uint32_t>(std::count_if(claims.begin(), claims.end(), unmet));
    };
    uint32_t hungry = countHungry();
    for (; hungry > 0 && spare >= hungry; hungry = countHungry())
    {
        const uint32_t part = spare / hungry;
        for (auto& claim : claims)
        {
            uint32_t more = std::min(part, unmet(claim));
            claim.grant += more;
            spare -= more;
        }
    }
    if (hungry == 0 || spare == 0)
    {
        return;
    }
    // The odd RBs start at a place that no periodic traffic or TDD pattern can keep step with.
    uint32_t turn = Random(static_cast<uint64_t>(slot.number)).Below(hungry);
    for (auto& claim : claims)
    {
        if (unmet(claim) > 0 && turn++ % hungry < spare)
        {
            ++claim.grant;
        }
    }
}

/**
 * Gives out spare RBs to the claims of the lowest rank(claim), then to the next, and so on. Equals
 * share as in Spread.
 */
template <typename Rank, typename Limit>
void
SpreadByRank(const SlotToShare& slot,
             uint32_t spare,
             std::vector<Claim>& claims,
             Rank rank,
             Limit limit)
{
    auto granted = [&claims] {
        uint32_t sum = 0;
        for (const auto& claim : claims)
        {
            sum += claim.grant;
        }
        return sum;
    };
    for (const uint32_t end = granted() + spare; spare > 0; spare = end - granted())
    {
        std::optional<double> first;
        for (const auto& claim : claims)
        {
            if (claim.grant < limit(claim) && (!first || rank(claim) < *first))
            {
                first = rank(claim);
            }
        }
        if (!first)
        {
            return;
        }
        Spread(slot, spare, claims, [&](const Claim& claim) {
            return rank(claim) == *first ? limit(claim) : 0;
        });
    }
}

/// Divides each slot between the slices. It keeps its state in the claims, so cells can share it.
class SharingPolicy : public Object
{
  public:
    static TypeId GetTypeId();

    /// Sets each grant, to no more than the need and with a sum of no more than the slot's RBs.
    virtual void Divide(const SlotToShare& slot, std::vector<Claim>& claims) const = 0;

    /// \return whether a slice may get more than its quota
    virtual bool Lends() const;

    /// \return whether the grants are to be added up, and spent on UEs regardless of their slice
    virtual bool IsPooled() const;

    /**
     * A policy that ignores a slice's quota says so here, so that the slice is reported to hold,
     * and pays for, only this and its MinRatio.
     * \return the share of the RBs that the policy reserves for it; nothing if the quota counts
     */
    virtual std::optional<double> GetFixedShare(const Slice& slice) const;
};

/// Quota that a slice does not use is wasted, as in the thesis.
class IsolationSharing : public SharingPolicy
{
  public:
    static TypeId GetTypeId();
    void Divide(const SlotToShare& slot, std::vector<Claim>& claims) const override;
    bool Lends() const override;
};

/// Unused quota and unallocated RBs are lent, by the agent's priorities if it sets any.
class LendingSharing : public SharingPolicy
{
  public:
    static TypeId GetTypeId();
    void Divide(const SlotToShare& slot, std::vector<Claim>& claims) const override;
};

/// TS 28.541's fixed dedicated, minimum and maximum ratios. The agent's quotas are not used.
class RatiosSharing : public SharingPolicy
{
  public:
    static TypeId GetTypeId();
    void Divide(const SlotToShare& slot, std::vector<Claim>& claims) const override;
    std::optional<double> GetFixedShare(const Slice& slice) const override;
};

} // namespace ns3::slicing

#endif // SLICING_SHARING_H
