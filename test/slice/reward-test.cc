// SPDX-License-Identifier: GPL-2.0-only

#include "traffic-fixture.h"

#include "ns3/slicing-frame-cell.h"

#include <cmath>

namespace ns3::slicing
{

namespace
{

constexpr double EXACT = 1e-9;
constexpr double SIGMOID_5 = 0.9933071491;
constexpr double SIGMOID_2_5 = 0.9241418200;

class Rewards : public testing::Test
{
  protected:
    Rewards()
    {
        m_capacity.rb[DOWNLINK] = 40;
        m_capacity.processing = 1;
    }

    Reward Judge(const std::string& form, const SliceReport& report) const
    {
        return Make<RewardFunction>(form + "Reward")
            ->Evaluate(*m_slice, m_capacity, m_quota, report);
    }

    Reward OnFrame(const std::string& form, double demand, double rbs, double processing)
    {
        m_quota.amount = {rbs, 0, processing};
        return Judge(form, FrameReport(demand, rbs, processing, 0.8));
    }

    /// \return a measured frame with a bound of 10 ms, in which both directions are busy and fully
    /// served
    SliceReport Measured()
    {
        m_capacity.rb[UPLINK] = 20;
        m_capacity.hasPackets = true;
        m_quota.amount = {10, 10, 0.5, 0.4, 0.2};
        SliceReport report;
        report.delayBound = 0.01;
        report.link[DOWNLINK].idle = report.link[UPLINK].idle = false;
        return report;
    }

    Ptr<Slice> m_slice = CreateObject<Slice>();
    Capacity m_capacity;
    Quota m_quota;
};

void
ExpectTerms(const Reward& reward, double fee, double rbPenalty, double delayPenalty)
{
    EXPECT_NEAR(reward.fee, fee, EXACT);
    EXPECT_NEAR(reward.rbPenalty, rbPenalty, EXACT);
    EXPECT_NEAR(reward.delayPenalty, delayPenalty, EXACT);
    EXPECT_NEAR(reward.Total(), fee - rbPenalty - delayPenalty - reward.cost, 3 * EXACT);
}

TEST(FrameReport, IsEquation611)
{
    const auto link = FrameReport(14, 10, 0.25, 0.8).link[DOWNLINK];
    EXPECT_NEAR(link.delay, 0.7788007831 + 0.4, EXACT);
    EXPECT_EQ(link.usedRb, 10);
    EXPECT_TRUE(link.sla.rateMissed && link.sla.delayMissed);
    EXPECT_EQ(FrameReport(3, 0, 0, 0.8).Delay(), 4);
    EXPECT_FALSE(FrameReport(10, 10, 0.25, 0.8).SlaViolated());
    EXPECT_TRUE(FrameReport(8, 8, 0.2, 0.8).SlaViolated()) << "exp(-0.2) is above 0.8";
}

TEST_F(Rewards, QuadraticOnTheFrameModel)
{
    ExpectTerms(OnFrame("Quadratic", 14, 10, 0.25), 0.1, 0.16, 0.5 * 0.3788007831 * 0.3788007831);
    ExpectTerms(OnFrame("Quadratic", 7, 10, 0.25), 0.07, 0, 0);
    ExpectTerms(OnFrame("Quadratic", 0, 10, 0.25), 0, 0, 0);
}

TEST_F(Rewards, SigmoidOnTheFrameModel)
{
    // D = exp(0) + 1 = 2, so D / L = 2.5.
    ExpectTerms(OnFrame("Sigmoid", 20, 10, 0), 0.5, SIGMOID_5 - 0.5, SIGMOID_5 - 0.0000453979);
    ExpectTerms(OnFrame("Sigmoid", 7, 10, 0.25), SIGMOID_5, 0, 0);
    ExpectTerms(OnFrame("Sigmoid", 0, 10, 0.25), SIGMOID_5, 0, 0);
}

TEST_F(Rewards, ASlicesPricesMultiplyTheTerms)
{
    m_slice->feePrice = 2;
    m_slice->rbPenaltyPrice = 3;
    m_slice->delayPenaltyPrice = 4;
    ExpectTerms(OnFrame("Quadratic", 20, 10, 0), 2 * 0.1, 3 * 1.0, 4 * 0.5 * 1.2 * 1.2);
}

TEST_F(Rewards, TheWorseBusyDirectionCounts)
{
    for (auto worse : DIRECTIONS)
    {
        auto report = Measured();
        report.link[worse].satisfaction = 0.75;
        report.link[worse].delay = 0.015;
        ExpectTerms(Judge("Sigmoid", report),
                    SIGMOID_2_5,
                    SIGMOID_5 - SIGMOID_2_5,
                    SIGMOID_5 - 0.5);
        EXPECT_EQ(report.Delay(), 0.015);

        report = Measured();
        report.link[worse].idle = true;
        report.link[1 - worse].demandRb = 6;
        ExpectTerms(Judge("Quadratic", report), 0.06, 0, 0);
    }
}

TEST_F(Rewards, WithPacketsQuadraticCountsWhatArrivedInTimeAndNotTheRbs)
{
    auto report = Measured();
    auto& link = report.link[DOWNLINK];
    link.demandRb = link.usedRb = 40;
    link.referenceDemandRb = 15;
    link.satisfaction = 0.8;
    link.delay = 3;
    ExpectTerms(Judge("Quadratic", report), 0.12, 0.09, 0.5);
    link.cappedDelay = 0.015;
    ExpectTerms(Judge("Quadratic", report), 0.12, 0.09, 0.125);
}

TEST_F(Rewards, FairnessChargesEachSliceForJainsIndexOfTheRecentPast)
{
    auto reward =
        Make<RewardFunction>("FairnessReward", {{"TimeConstant", "10ms"}, {"Penalty", "2"}});
    CellState state;
    state.frameDuration = MilliSeconds(10);
    state.slices.resize(2);
    auto step = [&](double first, double second) {
        for (SliceId id : {0, 1})
        {
            auto& s = state.slices[id];
            s.id = id;
            s.slice = m_slice;
            ++s.age;
            s.report.link[DOWNLINK].satisfaction = id == 0 ? first : second;
        }
        reward->EvaluateCell(state);
        return state.slices[0].reward.rbPenalty;
    };
    EXPECT_NEAR(step(1, 0), 2 * (1 - 0.5), EXACT);
    const double mean = 1 - std::exp(-1);
    EXPECT_NEAR(step(1, 1), 2 * (1 - std::pow(1 + mean, 2) / (2 * (1 + mean * mean))), EXACT);
    EXPECT_NEAR(state.slices[0].reward.fee, SIGMOID_5, EXACT);
}

TEST(Slice, TakesItsSlaAndPriorityFromA5qi)
{
    auto slice = Make<Slice>("Slice", {{"Name", "a"}, {"FiveQi", "85"}});
    EXPECT_EQ(slice->GetSla(), (Sla{MilliSeconds(5), 100 * (1 - 1e-5), DataRate(0), 1e-5, true}));
    EXPECT_EQ(slice->GetPriority(), 21U);
    slice = Make<Slice>("Slice", {{"Name", "a"}, {"FiveQi", "2"}, {"MaxLoss", "0.5"}});
    EXPECT_EQ(slice->GetSla(), (Sla{MilliSeconds(150), 98, DataRate(0), 0.5, false}));
    slice->SetAttribute("FiveQi", StringValue("81"));
    EXPECT_THROW(slice->Validate(), Error);
}

TEST_F(Rewards, SlaRewardChargesEachMissOnceAndEachLimitedResource)
{
    auto report = Measured();
    const double cost = 0.5 * 10 / 40 + 0.25 * 10 / 20 + 0.1 * 0.5;
    EXPECT_NEAR(Judge("Sla", report).Total(), -cost, EXACT);

    report.link[DOWNLINK].sla.delayMissed = report.link[UPLINK].sla.delayMissed = true;
    report.link[DOWNLINK].sla.rateMissed = report.link[UPLINK].sla.lossMissed = true;
    m_slice->delayPenaltyPrice = 3;
    m_capacity.bufferBytes = m_capacity.backhaulBps = 1000;
    ExpectTerms(Judge("Sla", report), 0, 2, 3);
    EXPECT_NEAR(Judge("Sla", report).cost, cost + 0.05 * 0.4 + 0.1 * 0.2, EXACT);
}

TEST_F(Rewards, WithholdingNeverPaysOnTheFrameModel)
{
    for (const char* form : {"Quadratic", "Sigmoid", "Sla"})
    {
        auto earned = [&](double demand, double rbs, double processing) {
            Reward reward = OnFrame(form, demand, rbs, processing);
            return reward.fee - reward.rbPenalty - reward.delayPenalty;
        };
        for (int demand = 0; demand <= 45; ++demand)
        {
            for (int rbs = 0; rbs < 40; ++rbs)
            {
                for (double processing : {0.0, rbs / 40.0, 0.9})
                {
                    const double less = earned(demand, rbs, processing);
                    ASSERT_LE(less, earned(demand, rbs + 1, processing))
                        << form << " " << demand << " " << rbs;
                    ASSERT_LE(less, earned(demand, rbs, processing + 0.025))
                        << form << " " << demand << " " << rbs;
                }
            }
        }
    }
}

} // namespace

} // namespace ns3::slicing
