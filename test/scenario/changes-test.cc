// SPDX-License-Identifier: GPL-2.0-only

#include "scenario-fixture.h"

#include <numeric>

namespace ns3::slicing
{

namespace
{

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// One packet at the start of each millisecond.
const std::string STEADY = R"(
[Run]
Frames = 6
[[Slice]]
Name = "a"
Traffic = { PacketSize = 100, Interval = "1ms", RandomStart = false }
)";

const std::string DEMAND = R"(
[Run]
Frames = 4
Model = "frame"
[[Slice]]
Name = "a"
Demand = 10
)";

double
OfferedPackets(const SliceState& s)
{
    return static_cast<double>(s.report.link[DOWNLINK].offeredPackets);
}

double
DemandRbs(const SliceState& s)
{
    return s.report.link[DOWNLINK].demandRb;
}

TEST(Changes, ALoadScalesTheRateFromItsTimeWhateverTheFrames)
{
    const std::string text = STEADY + R"(
[[Change]]
Time = "15ms"
Slice.a.Load = 2
[[Change]]
Time = "40ms"
Slice.a.Load = 0.1
)";
    for (const char* model : {"Run.Model=slot", "Run.Model=ip"})
    {
        EXPECT_THAT(Series(FromText(text, {model}), OfferedPackets),
                    ElementsAre(10, 15, 20, 20, 1, 1));
    }
    EXPECT_THAT(Series(FromText(text, {"Cell.FrameDuration=30ms", "Run.Frames=2"}), OfferedPackets),
                ElementsAre(45, 22));
}

TEST(Changes, ALoadScalesADemandAndTheOptimalAgentKnows)
{
    const std::string text = DEMAND + "Load = 0.5\n[[Change]]\nTime = '20ms'\nSlice.a.Load = 3\n";
    EXPECT_THAT(Series(FromText(text), DemandRbs), ElementsAre(5, 5, 30, 30));
    const auto unserved = Series(FromText(text, {"Agent.Type=optimal"}), [](const SliceState& s) {
        return DemandRbs(s) - s.report.link[DOWNLINK].usedRb;
    });
    EXPECT_THAT(unserved, ElementsAre(0, 0, 0, 0));
}

TEST(Changes, ACallThatRaisesALowLoadDoesNotWaitForTheSlowPacket)
{
    Scenario scenario = FromText(STEADY, {"Slice.a.Load=0.01"});
    Simulation simulation(scenario, CreateAgents(scenario));
    simulation.Step();
    simulation.Change({"Slice.a.Load=1"});
    simulation.Step();
    simulation.Step();
    EXPECT_EQ(OfferedPackets(simulation.GetState().slices[0]), 10);
}

TEST(Changes, PricesChangeAtTheFirstFrameFromTheirTime)
{
    const std::string text = DEMAND + R"(
[[Change]]
Time = "5ms"
Slice.a.FeePrice = 2
[[Change]]
Time = "30ms"
Controller.Reward.Fee = 1
)";
    EXPECT_THAT(Series(FromText(text), [](const SliceState& s) { return s.reward.fee; }),
                ElementsAre(0.1, 0.2, 0.2, 20));
}

TEST(Changes, AnSlaThatTightensIsMissed)
{
    const std::string text = STEADY + "[[Change]]\nTime = '30ms'\nSlice.'*'.DelayBound = '10us'\n";
    const auto missed = Series(FromText(text, {"Cell.SlaWindow=10ms"}),
                               [](const SliceState& s) { return s.report.SlaViolated(); });
    EXPECT_THAT(missed, ElementsAre(0, 0, 0, 1, 1, 1));
}

TEST(Changes, ACallChangesAllOrNothing)
{
    const Scenario scenario = FromText(DEMAND);
    Simulation simulation(scenario, CreateAgents(scenario));
    EXPECT_THROW(simulation.Change({"Slice.a.FeePrice=2", "Controller.Reward.Fees=1"}), Error);
    EXPECT_THROW(simulation.Change({"Slice.a.FeePrice=2"}, {1}), Error);
    EXPECT_THROW(simulation.Change({"Slice.a.Load=2"}), Error);
    EXPECT_EQ(simulation.GetControllers()[0]->GetSlice(0)->feePrice, 1);
}

TEST(Changes, BadOnesAreRefusedWithTheirLine)
{
    const std::map<std::string, std::string> messages{
        {"Slice.b.Load = 2", "s.toml:9: there is no slice 'b'"},
        {"Slice.a.MinRb = 2", "MinRb cannot change"},
        {"Slice.a.Load = 0", "Load"},
        {"Slice.a.DelayPercentile = 0.99", "not a fraction"},
        {"Cell.ResourceBlocks = 9", "only Slice.NAME.Key"},
        {"Cells = [1]", "Cells"},
        {"Time = 3", "unit"}};
    for (const auto& [line, message] : messages)
    {
        EXPECT_THAT([&line = line] { FromText(DEMAND + "[[Change]]\n" + line); },
                    ThrowsMessage<Error>(HasSubstr(message)));
    }
}

TEST(Changes, CellsDifferInSlicesUesAndLoad)
{
    const std::string text = R"(
[Run]
Frames = 1
[Layout]
Cells = 2
[[Slice]]
Name = "everywhere"
Ues = [{ Count = 1 }, { Count = 2, Cells = [1] }]
Traffic = { PacketSize = 100, Interval = "1ms", RandomStart = false }
[[Slice]]
Name = "local"
Cells = [0]
Traffic = { PacketSize = 100, Interval = "2ms", RandomStart = false }
[[Change]]
Cells = [1]
Slice.everywhere.Load = 2
)";
    for (const char* model : {"Run.Model=slot", "Run.Model=ip"})
    {
        EXPECT_THAT(Series(FromText(text, {model}), OfferedPackets), ElementsAre(10, 5, 60));
    }
}

TEST(Changes, AUeStaysWithACellThatHasItsSlice)
{
    // It stands up to 400 m from cell 0, and so often nearer to another.
    const std::string text = R"(
[Run]
Frames = 20
[Layout]
Cells = 7
[[Slice]]
Name = "local"
Cells = [0]
Ues = { Count = 10, Distance = 400 }
)";
    const auto ues = Series(FromText(text), [](const SliceState& s) { return s.report.ues; });
    EXPECT_EQ(std::accumulate(ues.begin(), ues.end(), 0.0), 200);
}

} // namespace

} // namespace ns3::slicing
