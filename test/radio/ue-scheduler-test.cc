// SPDX-License-Identifier: GPL-2.0-only

#include "non-empty.h"
#include "radio-fixture.h"

#include "ns3/slicing-ue-schedulers.h"

#include <cmath>

namespace ns3::slicing
{

namespace
{

/// Ranks by whatever the test says.
struct GivenScheduler : UeScheduler
{
    explicit GivenScheduler(std::function<double(const UeInfo&)> metric)
        : metric(std::move(metric))
    {
    }

    double GetMetric(const UeInfo& ue) const override
    {
        return metric(ue);
    }

    std::function<double(const UeInfo&)> metric;
};

class UeSchedulerTest : public RadioTest
{
  protected:
    /// \return the mean RBs a slot of each UE, by id
    static std::map<uint32_t, double> CountRbs(const Watched& cell)
    {
        std::map<uint32_t, double> rbs;
        for (const auto& grant : cell.grants)
        {
            rbs[grant.ue] += grant.rbs / (20.0 * static_cast<double>(cell.frames.size()));
        }
        return rbs;
    }
};

TEST_F(UeSchedulerTest, MaxRateServesTheBestChannelsInTurn)
{
    auto& cell = AddCell({{"Bler", "0"}});
    cell.AddSlice(12, {{"Scheduler", "MaxRate"}});
    for (double sinr : {5, 15, 15})
    {
        Flood(AddUe(cell, 0, {{"Sinr", Constant(sinr)}}));
    }
    Simulate(1);
    auto rbs = CountRbs(cell);
    EXPECT_NEAR(rbs[1], 0, 0.02);
    EXPECT_NEAR(rbs[2], 6, 0.02);
    EXPECT_NEAR(rbs[3], 6, 0.02);
}

TEST_F(UeSchedulerTest, ALongBacklogIsServedAsIfEachUeWereAskedInEachSlot)
{
    using Served = std::tuple<Nanos, uint32_t, uint32_t, uint32_t>;
    auto run = [this](const Ptr<UeScheduler>& scheduler, const char* pattern, Direction direction) {
        const auto environment =
            Make<Object>("RadioEnvironment", {{"Fading", "true"}, {"Doppler", "30"}});
        auto& cell = AddCell({{"Environment", environment},
                              At({0, 0, 25}),
                              {"TxPower", "15"},
                              {"Pattern", pattern}});
        const SliceId slice = cell.AddSlice(40, {{"Scheduler", scheduler}});
        std::vector<Ptr<Ue>> ues;
        for (int i = 0; i < 700; ++i)
        {
            ues.push_back(AddUe(cell, slice, {At({50.0 + i, 0, 1.5})}));
            Load(ues.back(), direction, Poisson("40ms", 1000));
        }
        Simulator::Schedule(MilliSeconds(203), [&] { cell.gnb->Detach(ues[300]); });
        Simulator::Schedule(MilliSeconds(255), [&] { cell.Control(slice).maxMcs[direction] = 9; });
        Simulate(0.4);
        std::vector<Served> served;
        for (const auto& grant : cell.grants)
        {
            served.emplace_back(grant.time, grant.ue, grant.rbs, grant.mcs);
        }
        const auto& last = cell.frames.back().slices[0].report.link;
        auto result = std::make_pair(served, last[direction].backlogBytes);
        Reset();
        return result;
    };

    struct OrderKeepingScheduler : GivenScheduler
    {
        using GivenScheduler::GivenScheduler;

        bool KeepsOrder() const override
        {
            return true;
        }
    };

    for (const auto& [name, pattern, direction] : {std::tuple{"ProportionalFair", "FDD", DOWNLINK},
                                                   {"ProportionalFair", "FDD", UPLINK},
                                                   {"RoundRobin", "DDDSU", DOWNLINK},
                                                   {"MaxRate", "FDD", DOWNLINK}})
    {
        const auto stock = Make<UeScheduler>(std::string(name) + "Scheduler", {});
        ASSERT_TRUE(stock->KeepsOrder());
        uint64_t asked = 0;
        auto metric = [&](const UeInfo& ue) { return ++asked, stock->GetMetric(ue); };
        const auto expected = run(CreateObject<GivenScheduler>(metric), pattern, direction);
        const uint64_t askedOfAll = std::exchange(asked, 0);
        EXPECT_GT(expected.first.size(), 500U) << name;
        EXPECT_TRUE(run(CreateObject<OrderKeepingScheduler>(metric), pattern, direction) ==
                    expected)
            << name;
        EXPECT_LT(asked, askedOfAll * 3 / 4) << name;
    }
}

TEST_F(UeSchedulerTest, WaterFillingIsMaxMinFairInEachSlot)
{
    auto& cell = AddCell();
    cell.AddSlice(25, {{"Scheduler", "WaterFilling"}});
    Load(AddUe(cell, 0),
         DOWNLINK,
         {{"Interval", "500us"}, {"PacketSize", "441"}, {"RandomStart", "false"}});
    Flood(AddUe(cell, 0));
    Flood(AddUe(cell, 0));
    Simulate(0.1);
    for (const auto& grant : NonEmpty(cell.grants))
    {
        EXPECT_TRUE(grant.time == 0 || grant.rbs == (grant.ue == 1 ? 5U : 10U)) << grant.time;
    }
}

TEST_F(UeSchedulerTest, WeightsDivideTheGrantAndTheAgentsReplaceTheUesOwn)
{
    auto& cell = AddCell();
    cell.AddSlice(24, {{"Scheduler", "RoundRobin"}});
    for (const char* weight : {"1", "2", "3"})
    {
        Flood(AddUe(cell, 0, {{"Sinr", Constant(40)}, {"Weight", weight}}));
    }
    cell.Control(0).scheduler = WeightedScheduler::GetTypeId();
    cell.Control(0).ues[3].weight = 5;
    Simulate(1);
    auto rbs = CountRbs(cell);
    EXPECT_NEAR(rbs[1], 3, 0.02);
    EXPECT_NEAR(rbs[2], 6, 0.02);
    EXPECT_NEAR(rbs[3], 15, 0.02);
}

TEST_F(UeSchedulerTest, TheAgentLimitsAndOffsetsTheMcs)
{
    auto& cell = AddCell();
    Flood(Flood(AddUe(cell, cell.AddSlice(5))), UPLINK);
    cell.Control(0).maxMcs[DOWNLINK] = 10;
    cell.Control(0).mcsOffset[UPLINK] = -3;
    Simulate(0.1);
    for (const auto& grant : NonEmpty(cell.grants))
    {
        ASSERT_EQ(grant.mcs, grant.direction == DOWNLINK ? 10U : 25U);
    }
}

TEST_F(UeSchedulerTest, AUsersSchedulerSeesItsUesAndCannotExceedTheGrant)
{
    double meanRate = 0;
    auto scheduler = CreateObject<GivenScheduler>([&meanRate](const UeInfo& ue) {
        EXPECT_NEAR(ue.GetSinr(), 1e4, 1e-6);
        EXPECT_NEAR(ue.GetRate(), BYTES_OF_51_RBS / 51.0 * 16000, 1e-6);
        EXPECT_GT(ue.GetQueuedBytes(), 0U);
        EXPECT_LT(ue.GetHeadOfLineDelay(), Seconds(1));
        meanRate = ue.GetId() == 2 ? ue.GetMeanRate() : meanRate;
        return ue.GetId() == 2 ? INFINITY : 0;
    });
    auto& cell = AddCell();
    cell.AddSlice(5, {{"Scheduler", scheduler}});
    Flood(AddUe(cell, 0));
    Flood(AddUe(cell, 0));
    Simulate(1);
    EXPECT_NEAR(CountRbs(cell)[2], 5, 0.01);
    EXPECT_LE(cell.UsedRb(0), 5);
    EXPECT_NEAR(meanRate / (BYTES_OF_5_RBS * 16000), 1, 0.011);
}

TEST_F(UeSchedulerTest, NamesAndMetricsAreChecked)
{
    auto slice = CreateObjectWithAttributes<Slice>("Scheduler", StringValue("RoundRobin"));
    EXPECT_EQ(slice->scheduler->GetInstanceTypeId(), RoundRobinScheduler::GetTypeId());
    EXPECT_THAT([&] { slice->SetAttribute("Scheduler", StringValue("RoundRobbin")); },
                FailsWith("RoundRobin"));

    auto& cell = AddCell();
    cell.AddSlice(5,
                  {{"Scheduler", CreateObject<GivenScheduler>([](const UeInfo&) { return NAN; })}});
    Flood(AddUe(cell, 0));
    Flood(AddUe(cell, 0));
    EXPECT_THAT([this] { Simulate(0.1); }, FailsWith("not a number"));
}

TEST_F(UeSchedulerTest, EqualSlicesGetEqualRbsThoughRbgsDoNotDivide)
{
    auto& cell = AddCell(Ideal({{"RbgScheduling", "true"}, {"ResourceBlocks", "273"}}));
    for (int i = 0; i < 10; ++i)
    {
        Flood(AddUe(cell, cell.AddSlice(27)));
    }
    Simulate(0.5);
    for (SliceId id = 0; id < 10; ++id)
    {
        EXPECT_NEAR(cell.UsedRb(id), 27, 0.1) << id;
    }
}

TEST_F(UeSchedulerTest, RbgsAreWholeAndMeetAnyQuotaOverTime)
{
    for (const char* order : {"RoundRobin", "ProportionalFair", "WaterFilling"})
    {
        auto& cell =
            AddCell(Ideal({{"RbgScheduling", "true"}, {"ResourceBlocks", "50"}, {"RbgSize", "3"}}));
        for (double quota : {9, 18, 23})
        {
            const SliceId id = cell.AddSlice(quota, {{"Scheduler", order}});
            Flood(AddUe(cell, id));
            Flood(AddUe(cell, id));
        }
        Simulate(0.5);
        std::map<Nanos, uint64_t> taken;
        for (const auto& grant : NonEmpty(cell.grants))
        {
            ASSERT_EQ(taken[grant.time] & grant.rbgs, 0U);
            taken[grant.time] |= grant.rbgs;
            ASSERT_EQ(grant.rbs, 3 * __builtin_popcountll(grant.rbgs) - (grant.rbgs >> 16));
        }
        auto rbs = CountRbs(cell);
        for (auto [ue, expected] :
             {std::pair{1, 4.5}, {2, 4.5}, {3, 9.0}, {4, 9.0}, {5, 11.5}, {6, 11.5}})
        {
            EXPECT_NEAR(rbs[ue], expected, order[0] == 'W' ? 1.6 : 0.1) << order << " " << ue;
        }
        Reset();
    }
}

} // namespace

} // namespace ns3::slicing
