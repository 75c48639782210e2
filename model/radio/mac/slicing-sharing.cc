// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-sharing.h"

#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(SharingPolicy);
NS_OBJECT_ENSURE_REGISTERED(IsolationSharing);
NS_OBJECT_ENSURE_REGISTERED(LendingSharing);
NS_OBJECT_ENSURE_REGISTERED(RatiosSharing);

namespace
{

/// Meets needs up to an entitlement, holds back what is dedicated, and spreads the rest.
void
Lend(const SlotToShare& slot, uint32_t Claim::*entitlement, std::vector<Claim>& claims)
{
    uint32_t spare = slot.rbs;
    uint32_t wanted = 0;
    auto limit = [](const Claim& claim) { return std::min(claim.need, claim.ceiling); };
    for (auto& claim : claims)
    {
        claim.grant = std::min({claim.need, claim.*entitlement, spare});
        spare -=
            std::min(spare, std::max(claim.grant, std::min(claim.dedicated, claim.*entitlement)));
        wanted += limit(claim) - std::min(limit(claim), claim.grant);
    }
    if (wanted > spare)
    {
        auto rank = [](const Claim& claim) { return claim.priority.value_or(INFINITY); };
        return SpreadByRank(slot, spare, claims, rank, limit);
    }
    for (auto claim = claims.begin(); wanted > 0 && claim != claims.end(); ++claim)
    {
        claim->grant = std::max(claim->grant, limit(*claim));
    }
}

} // namespace

TypeId
SharingPolicy::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::SharingPolicy").SetParent<Object>().SetGroupName("Slicing");
    return tid;
}

bool
SharingPolicy::Lends() const
{
    return true;
}

bool
SharingPolicy::IsPooled() const
{
    return false;
}

std::optional<double>
SharingPolicy::GetFixedShare(const Slice& /* slice */) const
{
    return std::nullopt;
}

TypeId
IsolationSharing::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::IsolationSharing")
                            .SetParent<SharingPolicy>()
                            .SetGroupName("Slicing")
                            .AddConstructor<IsolationSharing>();
    return tid;
}

void
IsolationSharing::Divide(const SlotToShare& /* slot */, std::vector<Claim>& claims) const
{
    for (auto& claim : claims)
    {
        claim.grant = std::min(claim.need, claim.quota);
    }
}

bool
IsolationSharing::Lends() const
{
    return false;
}

TypeId
LendingSharing::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::LendingSharing")
                            .SetParent<SharingPolicy>()
                            .SetGroupName("Slicing")
                            .AddConstructor<LendingSharing>();
    return tid;
}

void
LendingSharing::Divide(const SlotToShare& slot, std::vector<Claim>& claims) const
{
    Lend(slot, &Claim::quota, claims);
}

TypeId
RatiosSharing::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::RatiosSharing")
                            .SetParent<SharingPolicy>()
                            .SetGroupName("Slicing")
                            .AddConstructor<RatiosSharing>();
    return tid;
}

std::optional<double>
RatiosSharing::GetFixedShare(const Slice& /* slice */) const
{
    return 0;
}

void
RatiosSharing::Divide(const SlotToShare& slot, std::vector<Claim>& claims) const
{
    Lend(slot, &Claim::guaranteed, claims);
}

} // namespace ns3::slicing
