// SPDX-License-Identifier: GPL-2.0-only

#include "agent-fixture.h"

#include "ns3/slicing-action-table.h"
#include "ns3/slicing-observation.h"
#include "ns3/slicing-packing.h"
#include "ns3/slicing-sla-reward.h"

#include <cmath>
#include <numeric>
#include <set>

namespace ns3::slicing
{

namespace
{

using testing::ElementsAre;

CellState
StateOf(std::size_t slices, uint32_t band, uint32_t minRb)
{
    return FrameRun(nullptr, ConstantLaws(std::vector<int>(slices, 1)), band, minRb)
        .controller->Prepare();
}

/// A cell with packets and both directions, whose slices have just reported these demands.
CellState
PacketState(const std::vector<PerDirection<double>>& demands)
{
    CellState state = StateOf(demands.size(), 40, 1);
    state.capacity.rb[UPLINK] = 40;
    state.capacity.hasPackets = true;
    state.frame = 1;
    for (auto& s : state.slices)
    {
        s.age = 1;
        s.report.delayBound = 0.1;
        for (auto direction : DIRECTIONS)
        {
            auto& link = s.report.link[direction];
            link.demandRb = link.estimatedRb = demands[s.id][direction];
        }
    }
    return state;
}

std::vector<double>
Asked(const Allocation& allocation, Resource resource = DOWNLINK_RB)
{
    std::vector<double> amounts;
    for (const auto& [id, request] : allocation)
    {
        amounts.push_back(request[resource].value());
    }
    return amounts;
}

TEST(StaticAgent, ExpressesEveryFeasibleSplit)
{
    const CellState state = StateOf(3, 40, 8);
    const ActionTable table(state, 1);
    for (uint32_t action = 0; action < table.GetSize(); ++action)
    {
        auto split = Asked(table.Decode(action, state));
        int total = std::accumulate(split.begin(), split.end(), 0.0);
        FrameRun run(MakeAgent("Static", {{"TotalRb", std::to_string(total)}}),
                     ConstantLaws({1, 1, 1}));
        for (std::size_t i = 0; i < split.size(); ++i)
        {
            run.slices[i]->weight = split[i];
        }
        ASSERT_EQ(run.Step(), Rbs(split.begin(), split.end()));
    }
}

TEST(ProportionalAgent, FollowsEachDirectionAboveTheMinimums)
{
    auto allocation = MakeAgent("Proportional")->Decide(PacketState({{1, 0}, {3, 2}}));
    EXPECT_THAT(Asked(allocation), ElementsAre(10, 30));
    EXPECT_THAT(Asked(allocation, UPLINK_RB), ElementsAre(1, 39));
    EXPECT_THAT(Asked(MakeAgent("Proportional")->Decide(PacketState({{0, 0}, {0, 0}}))),
                ElementsAre(20, 20));
}

TEST(RandomAgent, TakesEveryAllocationEquallyOften)
{
    std::map<Rbs, int> counts;
    for (const auto& rbs : FrameRun(MakeAgent("Random"), ConstantLaws({1, 1}), 5, 1).Steps(10000))
    {
        ++counts[rbs];
    }
    EXPECT_EQ(counts.size(), 10);
    for (const auto& [rbs, count] : counts)
    {
        EXPECT_NEAR(count, 1000, 4 * 30);
    }
}

TEST(ActionTable, ListsOnlyFeasibleActionsAndEachOnce)
{
    for (auto [slices, band, minRb, size] : {std::array<uint32_t, 4>{3, 40, 8, 969},
                                             {3, 273, 1, 969},
                                             {2, 16, 8, 1},
                                             {7, 51, 1, 3432}})
    {
        const CellState state = StateOf(slices, band, minRb);
        const ActionTable table(state, 0);
        std::set<std::vector<double>> actions;
        double most = 0;
        for (uint32_t action = 0; action < table.GetSize(); ++action)
        {
            auto rbs = Asked(table.Decode(action, state));
            ASSERT_THAT(rbs, testing::Each(testing::Ge(minRb)));
            most = std::max(most, std::accumulate(rbs.begin(), rbs.end(), 0.0));
            actions.insert(rbs);
        }
        EXPECT_EQ(most, band);
        EXPECT_EQ(table.GetSize(), size);
        EXPECT_EQ(actions.size(), size);
    }
}

TEST(ActionTable, RefusesWhatItCannotHold)
{
    EXPECT_THAT([] { ActionTable(StateOf(10, 273, 1), 0); }, FailsWith("factored"));
    EXPECT_THAT([] { ActionTable(StateOf(3, 273, 1), 1); }, FailsWith("larger ActionStep"));
    EXPECT_THAT([] { ActionTable(StateOf(3, 40, 8), 17); }, FailsWith("only 16 RBs"));
}

TEST(Packing, EqualsExhaustiveSearch)
{
    Random random(1);
    Packing packing;
    for (int trial = 0; trial < 200; ++trial)
    {
        const Amount capacity{random.Below(7), random.Below(4)};
        const std::size_t slices = 1 + random.Below(4);
        packing.Reset(slices, capacity);
        std::generate_n(packing.Values(0),
                        slices * (capacity.first + 1) * (capacity.second + 1),
                        [&] { return random.Below(20) - 15.0; });
        std::function<double(std::size_t, Amount)> search = [&](std::size_t i, Amount left) {
            double best = i == slices ? 0 : -1e9;
            for (uint32_t y = 0; i < slices && y <= left.second; ++y)
            {
                for (uint32_t x = 0; x <= left.first; ++x)
                {
                    best = std::max(best,
                                    packing.Values(i, y)[x] +
                                        search(i + 1, {left.first - x, left.second - y}));
                }
            }
            return best;
        };
        double sum = 0;
        Amount used;
        std::size_t i = 0;
        for (const auto& amount : packing.Solve())
        {
            sum += packing.Values(i++, amount.second)[amount.first];
            used = {used.first + amount.first, used.second + amount.second};
        }
        ASSERT_EQ(sum, search(0, capacity));
        ASSERT_LE(used.first, capacity.first);
        ASSERT_LE(used.second, capacity.second);
    }
}

TEST(Packing, EqualsThePlainRecursionOnWideBands)
{
    Random random(2);
    Packing packing;
    for (int trial = 0; trial < 100; ++trial)
    {
        // The slices have a use for anything from a few units to many times the band.
        const uint32_t band = random.Below(MAX_RBS + 1);
        const uint32_t appetite = 1 + random.Below(band + 1) / (1 + random.Below(8));
        const std::size_t slices = 1 + random.Below(12);
        packing.Reset(slices, {band});
        std::vector<double> best(band + 1);
        for (std::size_t i = 0; i < slices; ++i)
        {
            double* values = packing.Values(i);
            std::generate_n(values, appetite, [&, x = 0]() mutable {
                return random.Below(9) + x++;
            });
            for (uint32_t units = band + 1; units-- > 0;)
            {
                double sum = 0;
                for (uint32_t x = 0; x <= units; ++x)
                {
                    sum = std::max(sum, values[x] + best[units - x]);
                }
                best[units] = sum;
            }
        }
        double sum = 0;
        uint32_t used = 0;
        std::size_t i = 0;
        for (const auto& amount : packing.Solve())
        {
            sum += packing.Values(i++)[amount.first];
            used += amount.first;
        }
        ASSERT_EQ(sum, best[band]);
        ASSERT_LE(used, band);
    }
}

/// The quadratic reward's expectation, from the formulas and with none of the module's reward code.
double
ExpectedReward(const FrameRun& run)
{
    double total = 0;
    for (const auto& s : run.last->slices)
    {
        const double x = s.quota.amount[DOWNLINK_RB];
        double d = 0;
        for (double chance : s.slice->demand->GetProbabilities(0))
        {
            double shortfall = std::max(0.0, d - x);
            double late =
                std::max(0.0, std::exp(-s.quota.amount[PROCESSING]) + shortfall / x - 0.8);
            total += chance *
                     (0.01 * std::min(x, d++) - 0.01 * shortfall * shortfall - 0.5 * late * late);
        }
    }
    return total;
}

TEST(OptimalAgent, EarnsTheBestExpectedRewardOfTheThesisTests)
{
    for (auto [test, best] : {std::pair{1, 0.3693}, {2, 0.2530}})
    {
        FrameRun run(MakeAgent("Optimal"), ThesisLaws(test));
        run.Step();
        EXPECT_NEAR(ExpectedReward(run), best, 5e-5);
    }
}

TEST(OptimalAgent, AllocatesProcessingWhereItIsFree)
{
    // Tied, the small slice's y is 0.1 and exp(-y) is above the bound; untied, no delay need be.
    FrameRun run(MakeAgent("Optimal"), ConstantLaws({4, 36}), 40, 1);
    run.controller->SetAttribute("TieProcessing", StringValue("false"));
    EXPECT_NEAR(run.MeanReward(1), 0.4, 1e-12);
}

TEST(OptimalAgent, FollowsAMovingLaw)
{
    auto moving =
        MakeLaw("Drifting", {{"Law", Constant(0)}, {"Min", "10"}, {"Max", "30"}, {"Period", "3"}});
    FrameRun run(MakeAgent("Optimal"), {moving});
    for (int frame = 0; frame < 30; ++frame)
    {
        EXPECT_EQ(run.Step()[0], moving->DrawWhole(frame));
    }
}

TEST(OptimalAgent, SaysWhereItCannotApply)
{
    EXPECT_THAT(
        [] {
            MakeAgent("Optimal")->Validate(PacketState({{1, 1}}));
        },
        FailsWith("only to the frame model"));
    TextFile trace("rb\n3\n");
    FrameRun run(MakeAgent("Optimal"),
                 {MakeLaw("Trace", {{"File", trace.path}, {"Column", "rb"}})});
    EXPECT_THAT([&] { run.controller->Validate(); }, FailsWith("slice 'a' is a trace"));
}

TEST(ForecastAgent, ComesCloseToTheOptimum)
{
    EXPECT_NEAR(FrameRun(MakeAgent("Forecast"), ThesisLaws(2)).MeanReward(5000),
                FrameRun(MakeAgent("Optimal"), ThesisLaws(2)).MeanReward(5000),
                0.005);
}

TEST(ForecastAgent, ReservesSpareRbsOnlyIfTheyAreFree)
{
    CellState state = PacketState({{4, 20}, {20, 0}});
    state.slices[0].report.link[DOWNLINK].backlogRb = 2;
    auto decide = [&](Ptr<RewardFunction> reward) {
        state.rewardFunction = reward;
        auto agent = MakeAgent("Forecast");
        agent->Observe(state);
        return agent->Decide(state);
    };
    auto priced = decide(CreateObject<SlaReward>());
    EXPECT_THAT(Asked(priced), ElementsAre(6, 20));
    EXPECT_THAT(Asked(priced, UPLINK_RB), ElementsAre(20, 1));
    EXPECT_THAT(Asked(decide(CreateObject<SigmoidReward>())), ElementsAre(10, 30));
}

TEST(Observation, KeepsEachSliceInItsRowAndPadsTheRest)
{
    CellState state = PacketState({{1, 1}, {10, 30}});
    state.slices.erase(state.slices.begin());
    const auto& columns = GetObservationColumns();
    std::vector<float> observation(3 * columns.size(), -1);
    EncodeObservation(state, 3, observation.data());
    std::map<std::string, float> row;
    for (std::size_t i = 0; i < columns.size(); ++i)
    {
        EXPECT_EQ(observation[i], 0);
        EXPECT_EQ(observation[2 * columns.size() + i], 0);
        row[columns[i]] = observation[columns.size() + i];
    }
    EXPECT_EQ(row["active"], 1);
    EXPECT_EQ(row["dl_demand"], 0.5);
    EXPECT_EQ(row["ul_demand"], 0.75);
    EXPECT_THAT([&] { EncodeObservation(state, 1, observation.data()); },
                FailsWith("MaxSlices must be at least 2"));
}

TEST(Observation, DecodesSharesResourceByResource)
{
    const CellState state = PacketState({{1, 1}, {1, 1}});
    auto allocation = DecodeShares(state, 3, {0.25, 7, 1, -1, 0.5, 1});
    EXPECT_THAT(Asked(allocation), ElementsAre(10, 40));
    EXPECT_THAT(Asked(allocation, UPLINK_RB), ElementsAre(0, 20));
    EXPECT_THAT([&] { DecodeShares(state, 3, {1, 1}); }, FailsWith("has 2 shares"));
}

} // namespace

} // namespace ns3::slicing
