// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/slicing-error.h"
#include "ns3/slicing-feasibility.h"
#include "ns3/slicing-random.h"

#include <gmock/gmock.h>

#include <cmath>

namespace ns3::slicing
{

namespace
{

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

constexpr std::nullopt_t UNSET = std::nullopt;

std::vector<SliceState>
Divide(PerDirection<uint32_t> band,
       const std::vector<uint32_t>& minimums,
       const std::vector<Request>& requests,
       uint32_t step = 1)
{
    Capacity capacity;
    capacity.quotaStep = {step, step};
    capacity.rb = band;
    std::vector<SliceState> slices(minimums.size());
    for (SliceId id = 0; id < slices.size(); ++id)
    {
        auto slice = CreateObject<Slice>();
        slice->minRb = minimums[id];
        slices[id].id = id;
        slices[id].slice = slice;
        slices[id].asked = requests[id];
    }
    MakeFeasible(capacity, slices);
    return slices;
}

std::vector<double>
Amounts(const std::vector<SliceState>& slices, Resource resource = DOWNLINK_RB)
{
    std::vector<double> amounts;
    amounts.reserve(slices.size());
    for (const auto& s : slices)
    {
        amounts.push_back(s.quota.amount[resource]);
    }
    return amounts;
}

TEST(Feasibility, CountsQuotasInGroupsOfRbs)
{
    // 50 RBs are 16 groups of 3 and one of 2.
    auto rbs = [](const std::vector<uint32_t>& minimums, const std::vector<Request>& requests) {
        return Amounts(Divide({50, 50}, minimums, requests, 3));
    };
    EXPECT_THAT(rbs({1, 1, 1}, {{36}, {9}, {6}}), ElementsAre(36, 9, 5));
    EXPECT_THAT(rbs({1, 1, 4}, {{10}, {UNSET}, {0}}), ElementsAre(9, 3, 6));
    EXPECT_THAT(rbs({1, 1, 3}, {{50}, {50}, {0}}), ElementsAre(24, 23, 3));
    // These minimums take 18 groups.
    EXPECT_THAT(rbs({16, 16, 16}, {{18}, {16}, {16}}), ElementsAre(18, 16, 16));
}

TEST(Feasibility, ControlsHoldForOneFrame)
{
    CellState state;
    state.slices = Divide({40, 40}, {1, 1}, {{}, {}});
    Allocation allocation;
    allocation.Control(1).ues[7].weight = 3;
    TakeRequests(allocation, state);
    EXPECT_FALSE(state.slices[0].control);
    EXPECT_EQ(state.slices[1].control->GetUe(7).weight, 3);
    EXPECT_EQ(state.slices[1].control->GetUe(8).weight, 1);
    TakeRequests({}, state);
    EXPECT_FALSE(state.slices[1].control);

    allocation.Control(1).ues[7].weight = -1;
    EXPECT_THROW(TakeRequests(allocation, state), Error);
    allocation.Erase(1);
    allocation.Control(2).priority = 1;
    EXPECT_THROW(TakeRequests(allocation, state), Error);
}

TEST(Feasibility, DividesRbsByTheRule)
{
    auto rbs = [](const std::vector<Request>& requests) {
        return Amounts(Divide({40, 40}, {8, 8, 8}, requests));
    };
    EXPECT_THAT(rbs({{10}, {12}, {18}}), ElementsAre(10, 12, 18));
    EXPECT_THAT(rbs({{-5}, {UNSET}, {9}}), ElementsAre(8, 8, 9));
    EXPECT_THAT(rbs({{32}, {16}, {0}}), ElementsAre(20, 12, 8));
    EXPECT_THAT(rbs({{40}, {40}, {40}}), ElementsAre(14, 13, 13));
    EXPECT_THAT(rbs({{9.3}, {9.45}, {9.4}}), ElementsAre(9, 10, 9));
    EXPECT_THAT(rbs({{1e308}, {1e308}, {20}}), ElementsAre(16, 16, 8));
}

TEST(Feasibility, DerivesWhatIsUnset)
{
    const auto slices = Divide({40, 20}, {1, 1}, {{30}, {10, 2}});
    EXPECT_THAT(Amounts(slices, UPLINK_RB), ElementsAre(15, 2));
    EXPECT_THAT(Amounts(slices, PROCESSING), ElementsAre(45.0 / 60, 12.0 / 60));
    EXPECT_THAT(Amounts(slices, BUFFER), ElementsAre(0.625, 0.375));
    EXPECT_THAT(Amounts(slices, BACKHAUL), ElementsAre(0.75, 0.25));
    EXPECT_THAT(slices[0].quota.derived, ElementsAre(false, true, true, true, true));
    EXPECT_FALSE(slices[1].quota.derived[UPLINK_RB]);
}

TEST(Feasibility, SharesThatAreSetComeFirst)
{
    auto shares = [](const std::vector<Request>& requests) {
        return Amounts(Divide({40, 0}, {1, 1, 1}, requests), PROCESSING);
    };
    EXPECT_THAT(shares({{10, UNSET, 0.7}, {10}, {20}}),
                Pointwise(DoubleNear(1e-12), {0.7, 0.1, 0.2}));
    EXPECT_THAT(shares({{10, UNSET, 3}, {10, UNSET, 1}, {20}}), ElementsAre(0.75, 0.25, 0));
    EXPECT_THAT(shares({{10, UNSET, -1}, {10}, {20}}), ElementsAre(0, 0.25, 0.5));
}

Request
HostileRequest(Random& random)
{
    const std::array<double, 9> scales{0, -1, 1e-320, 1, 30, 275, 1e17, 1.7e308, -1.7e308};
    Request request;
    for (auto& amount : request)
    {
        if (random.Below(4) > 0)
        {
            amount = scales[random.Below(scales.size())] * (random.Below(2) ? 1 : random.Uniform());
        }
    }
    return request;
}

TEST(Feasibility, HoldsForHostileRequestsAndKeepsItsOwnAnswer)
{
    Random random(2024);
    for (int trial = 0; trial < 3000; ++trial)
    {
        SCOPED_TRACE(trial);
        const PerDirection<uint32_t> band{1 + random.Below(MAX_RBS),
                                          random.Below(4) ? 1 + random.Below(MAX_RBS) : 0};
        uint32_t room = band[UPLINK] > 0 ? std::min(band[DOWNLINK], band[UPLINK]) : band[DOWNLINK];
        std::vector<uint32_t> minimums(1 + random.Below(20));
        std::vector<Request> requests;
        for (auto& minimum : minimums)
        {
            minimum = random.Below(std::min(room, 20U) + 1);
            room -= minimum;
            requests.push_back(HostileRequest(random));
        }
        const auto slices = Divide(band, minimums, requests);
        for (auto resource : RESOURCES)
        {
            const bool isRb = resource <= UPLINK_RB;
            double sum = 0;
            for (const auto& s : slices)
            {
                const double amount = s.quota.amount[resource];
                ASSERT_GE(amount, isRb && band[resource] > 0 ? minimums[s.id] : 0);
                ASSERT_TRUE(!isRb || amount == std::floor(amount));
                sum += amount;
                requests[s.id][resource] = amount;
            }
            ASSERT_LE(sum, isRb ? band[resource] : 1 + 2e-12);
        }
        const auto again = Divide(band, minimums, requests);
        for (auto resource : RESOURCES)
        {
            ASSERT_EQ(Amounts(again, resource), Amounts(slices, resource));
        }
    }
}

} // namespace

} // namespace ns3::slicing
