// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ledger.h"

#include "ns3/slicing-error.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

namespace
{

/// \return claims for the active slices, keeping those of the slices that had one
std::vector<Claim>
Renew(const std::vector<Claim>& old, const CellState& state, uint32_t rbs)
{
    auto rbsOf = [rbs](double percent) {
        return static_cast<uint32_t>(percent * rbs / 100 + 1e-9);
    };
    std::vector<Claim> claims;
    for (const auto& s : state.slices)
    {
        auto found = std::find_if(old.begin(), old.end(), [&s](const Claim& claim) {
            return claim.id == s.id;
        });
        auto& claim =
            claims.emplace_back(found != old.end() ? *found : Claim{s.id, PeekPointer(s.slice)});
        claim.dedicated = rbsOf(s.slice->dedicatedRatio);
        claim.guaranteed = std::max(claim.dedicated, rbsOf(s.slice->minRatio));
        claim.ceiling = rbsOf(s.slice->maxRatio);
    }
    return claims;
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
            double percent = 0;
            for (const auto& s : state.slices)
            {
                percent += std::max(s.slice->minRatio, s.slice->dedicatedRatio);
            }
            if (percent > 100 + 1e-9)
            {
                Fail("the MinRatio and DedicatedRatio of the active slices add up to ",
                     percent,
                     "%");
            }
        }
        for (std::size_t i = 0; i < claims.size(); ++i)
        {
            claims[i].quota = state.slices[i].quota.Rb(direction);
        }
    }
}

void
Ledger::Divide(Direction direction, int64_t slot)
{
    m_policy->Divide({slot, m_rbs[direction], m_slotLength}, m_claims[direction]);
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
}

} // namespace ns3::slicing
