// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ledger.h"

#include "ns3/assert.h"
#include "ns3/slicing-error.h"

#include <algorithm>

namespace ns3::slicing
{

namespace
{

/// \return claims for the active slices, keeping those of the slices that had one
std::vector<Claim>
Renew(const std::vector<Claim>& old, const CellState& state, uint32_t rbs)
{
    std::vector<Claim> claims;
    for (const auto& s : state.slices)
    {
        auto found = std::find_if(old.begin(), old.end(), [&s](const Claim& claim) {
            return claim.id == s.id;
        });
        auto& claim =
            claims.emplace_back(found != old.end() ? *found : Claim{s.id, PeekPointer(s.slice)});
        claim.dedicated = s.slice->GetDedicatedRbs(rbs);
        claim.guaranteed = s.slice->GetGuaranteedRbs(rbs);
        claim.ceiling = s.slice->GetMostRbs(rbs);
    }
    return claims;
}

bool
HasRatios(const Slice& slice)
{
    return slice.dedicatedRatio > 0 || slice.minRatio > 0 || slice.maxRatio < 100;
}

/// Raises grants to what is guaranteed and holds back what is dedicated, at the cost of the slices
/// that are furthest above their own guarantees.
void
HonourGuarantees(std::vector<Claim>& claims, uint32_t rbs)
{
    uint32_t held = 0;
    for (auto& claim : claims)
    {
        claim.grant = std::max(claim.grant, std::min(claim.need, claim.guaranteed));
        held += std::max(claim.grant, claim.dedicated);
    }
    auto surplus = [](const Claim& claim) { return int64_t{claim.grant} - claim.guaranteed; };
    for (; held > rbs; --held)
    {
        const auto richest =
            std::max_element(claims.begin(), claims.end(), [&](const auto& a, const auto& b) {
                return surplus(a) < surplus(b);
            });
        NS_ASSERT_MSG(surplus(*richest) > 0, "admission lets in no more guarantees than fit");
        --richest->grant;
    }
}

} // namespace

void
Ledger::Configure(Ptr<const SharingPolicy> policy, const Capacity& capacity, Nanos slotLength)
{
    m_policy = policy;
    m_pooled = policy->IsPooled();
    m_rbs = capacity.rb;
    m_slotLength = slotLength;
}

void
Ledger::Check(const Slice& slice) const
{
    if (m_pooled && HasRatios(slice))
    {
        Fail("slice '",
             slice.name,
             "' has a DedicatedRatio, MinRatio or MaxRatio, which cannot hold under ",
             m_policy->GetInstanceTypeId().GetName(),
             ", since that serves UEs regardless of their slice");
    }
}

void
Ledger::BeginFrame(const CellState& state)
{
    auto same = [](const Claim& claim, const SliceState& s) { return claim.id == s.id; };
    for (auto direction : DIRECTIONS)
    {
        auto& claims = m_claims[direction];
        if (!std::equal(claims.begin(),
                        claims.end(),
                        state.slices.begin(),
                        state.slices.end(),
                        same))
        {
            claims = Renew(claims, state, m_rbs[direction]);
            m_hasRatios = std::any_of(claims.begin(), claims.end(), [](const Claim& claim) {
                return HasRatios(*claim.slice);
            });
        }
        for (std::size_t i = 0; i < claims.size(); ++i)
        {
            const auto& s = state.slices[i];
            claims[i].quota = s.quota.Rb(direction);
            claims[i].priority = s.control ? s.control->priority : std::nullopt;
        }
    }
}

void
Ledger::DivideRest(SlotToShare slot, std::vector<Claim>& claims)
{
    for (Claim& claim : claims)
    {
        claim.reserved = std::min({claim.reserved, claim.need, slot.rbs});
        slot.rbs -= claim.reserved;
    }
    m_rest = claims;
    for (Claim& claim : m_rest)
    {
        for (auto figure :
             {&Claim::quota, &Claim::dedicated, &Claim::guaranteed, &Claim::ceiling, &Claim::need})
        {
            claim.*figure =
                std::min(slot.rbs, claim.*figure - std::min(claim.*figure, claim.reserved));
        }
    }
    m_policy->Divide(slot, m_rest);
    for (std::size_t i = 0; i < claims.size(); ++i)
    {
        claims[i].grant = claims[i].reserved + m_rest[i].grant;
        claims[i].memory = m_rest[i].memory;
    }
}

void
Ledger::Divide(Direction direction, int64_t slot)
{
    if (m_hasRatios)
    {
        for (auto& claim : m_claims[direction])
        {
            claim.need = std::min(claim.need, claim.ceiling);
        }
    }
    const SlotToShare whole{slot, m_rbs[direction], m_slotLength};
    m_reserves ? DivideRest(whole, m_claims[direction])
               : m_policy->Divide(whole, m_claims[direction]);
    uint64_t granted = 0;
    for (auto& claim : m_claims[direction])
    {
        granted += claim.grant;
        claim.servedBytes = 0;
    }
    if (granted > m_rbs[direction])
    {
        Fail(m_policy->GetInstanceTypeId().GetName(),
             " granted ",
             granted,
             " RBs of ",
             m_rbs[direction]);
    }
    if (m_hasRatios)
    {
        HonourGuarantees(m_claims[direction], m_rbs[direction]);
    }
}

} // namespace ns3::slicing
