// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-baseline-sharing.h"

#include <algorithm>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(NoSlicingSharing);
NS_OBJECT_ENSURE_REGISTERED(StrictPrioritySharing);
NS_OBJECT_ENSURE_REGISTERED(NvsResourceSharing);
NS_OBJECT_ENSURE_REGISTERED(NvsRateSharing);

namespace
{

constexpr double NVS_WEIGHT = 0.01; //!< of the latest slot in an average

enum NvsMemory
{
    AVERAGE,         //!< of the slots won, or of the rate delivered
    RATE_WHEN_SERVED //!< 0 until the slice has been served
};

/// Gives the slot to the backlogged claim with the largest reservation over its average.
template <typename Reservation>
void
GiveWhole(std::vector<Claim>& claims, Reservation reservation)
{
    Claim* winner = nullptr;
    double best = -1;
    for (auto& claim : claims)
    {
        claim.grant = 0;
        double weight = claim.need > 0 ? reservation(claim) / (claim.memory[AVERAGE] + 1e-12) : -1;
        if (weight > best)
        {
            best = weight;
            winner = &claim;
        }
    }
    if (winner)
    {
        winner->grant = winner->need;
    }
}

} // namespace

TypeId
NoSlicingSharing::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::NoSlicingSharing")
                            .SetParent<SharingPolicy>()
                            .SetGroupName("Slicing")
                            .AddConstructor<NoSlicingSharing>();
    return tid;
}

std::optional<double>
NoSlicingSharing::GetFixedShare(const Slice& /* slice */) const
{
    return 0;
}

void
NoSlicingSharing::Divide(const SlotToShare& slot, std::vector<Claim>& claims) const
{
    uint32_t left = slot.rbs;
    for (auto& claim : claims)
    {
        claim.grant = std::min(claim.need, left);
        left -= claim.grant;
    }
}

bool
NoSlicingSharing::IsPooled() const
{
    return true;
}

TypeId
StrictPrioritySharing::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::StrictPrioritySharing")
                            .SetParent<SharingPolicy>()
                            .SetGroupName("Slicing")
                            .AddConstructor<StrictPrioritySharing>();
    return tid;
}

std::optional<double>
StrictPrioritySharing::GetFixedShare(const Slice& /* slice */) const
{
    return 0;
}

void
StrictPrioritySharing::Divide(const SlotToShare& slot, std::vector<Claim>& claims) const
{
    for (auto& claim : claims)
    {
        claim.grant = 0;
    }
    SpreadByRank(
        slot,
        slot.rbs,
        claims,
        [](const Claim& claim) { return claim.priority.value_or(claim.slice->GetPriority()); },
        [](const Claim& claim) { return claim.need; });
}

TypeId
NvsResourceSharing::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::NvsResourceSharing")
                            .SetParent<SharingPolicy>()
                            .SetGroupName("Slicing")
                            .AddConstructor<NvsResourceSharing>();
    return tid;
}

void
NvsResourceSharing::Divide(const SlotToShare& /* slot */, std::vector<Claim>& claims) const
{
    GiveWhole(claims, [](const Claim& claim) { return static_cast<double>(claim.quota); });
    for (auto& claim : claims)
    {
        if (claim.need > 0)
        {
            claim.memory[AVERAGE] += NVS_WEIGHT * ((claim.grant > 0) - claim.memory[AVERAGE]);
        }
    }
}

TypeId
NvsRateSharing::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::NvsRateSharing")
                            .SetParent<SharingPolicy>()
                            .SetGroupName("Slicing")
                            .AddConstructor<NvsRateSharing>()
                            .AddAttribute("ReferenceRate",
                                          "The rate of the whole band that reservations assume. A "
                                          "slice on a worse channel is owed less in proportion.",
                                          DataRateValue(DataRate("50Mbps")),
                                          MakeDataRateAccessor(&NvsRateSharing::m_referenceRate),
                                          MakeDataRateChecker());
    return tid;
}

std::optional<double>
NvsRateSharing::GetFixedShare(const Slice& slice) const
{
    const auto promised = static_cast<double>(slice.GetMinRate().GetBitRate());
    const double reference = std::max(1.0, static_cast<double>(m_referenceRate.GetBitRate()));
    return promised > 0 ? std::optional(promised / reference) : std::nullopt;
}

void
NvsRateSharing::Divide(const SlotToShare& slot, std::vector<Claim>& claims) const
{
    const double reference = std::max(1.0, static_cast<double>(m_referenceRate.GetBitRate()));
    for (auto& claim : claims)
    {
        double rate = claim.servedBytes * 8e9 / static_cast<double>(slot.length);
        if (claim.servedBytes > 0)
        {
            double wholeBand = rate * slot.rbs / claim.grant;
            double& served = claim.memory[RATE_WHEN_SERVED];
            served += (served > 0 ? NVS_WEIGHT : 1) * (wholeBand - served);
        }
        if (claim.need > 0 || claim.servedBytes > 0)
        {
            claim.memory[AVERAGE] += NVS_WEIGHT * (rate - claim.memory[AVERAGE]);
        }
    }
    GiveWhole(claims, [&](const Claim& claim) {
        auto promised = static_cast<double>(claim.slice->GetMinRate().GetBitRate());
        double reserved = promised > 0 ? promised : reference * claim.quota / slot.rbs;
        double served = claim.memory[RATE_WHEN_SERVED];
        return reserved * (served > 0 ? std::min(1.0, served / reference) : 1);
    });
}

} // namespace ns3::slicing
