// SPDX-License-Identifier: GPL-2.0-only

// How two runs of a random scenario must compare when one thing is changed. No expected value is
// needed, so these hold for any mechanism of random-scenario.h.

#include "random-scenario.h"

#include "ns3/slicing-packet-cell.h"
#include "ns3/slicing-ue-schedulers.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace ns3::slicing
{
namespace
{

/// Arrival, UE, slice, direction, bytes, and the time of delivery or -1 less the reason of a drop.
using Fate = std::array<int64_t, 6>;

/// What a run did, over all cells.
struct Outcome
{
    explicit Outcome(const std::string& text, const Texts& overrides = {})
    {
        const Scenario scenario = FromText(text, overrides);
        Simulation simulation(scenario, CreateAgents(scenario));
        for (const auto& controller : simulation.GetControllers())
        {
            const auto cell = controller->GetCell();
            EXPECT_TRUE(
                cell->TraceConnectWithoutContext("Delivery",
                                                 MakeCallback(&Outcome::NoteDelivery, this)));
            EXPECT_TRUE(
                cell->TraceConnectWithoutContext("Drop", MakeCallback(&Outcome::NoteDrop, this)));
        }
        while (simulation.GetFrames() < scenario.run->frames)
        {
            rewards.push_back(simulation.Step());
            for (std::size_t cell = 0; cell < simulation.GetControllers().size(); ++cell)
            {
                for (const auto& slice : simulation.GetState(cell).slices)
                {
                    const auto& downlink = slice.report.link[DOWNLINK];
                    demandRb.resize(rewards.size());
                    demandRb.back() += downlink.demandRb;
                }
            }
        }
        std::sort(fates.begin(), fates.end());
    }

    void Note(const PacketFate& packet, int64_t end)
    {
        fates.push_back(
            {packet.arrival, packet.ue, packet.slice, packet.direction, packet.bytes, end});
    }

    void NoteDelivery(const PacketFate& packet)
    {
        Note(packet, packet.time);
    }

    void NoteDrop(const PacketFate& packet, DropReason reason)
    {
        Note(packet, -1 - static_cast<int64_t>(reason));
    }

    double Delivered(Direction direction) const
    {
        return static_cast<double>(std::count_if(fates.begin(), fates.end(), [&](const Fate& fate) {
            return fate[5] >= 0 && fate[3] == direction;
        }));
    }

    /// \return a slice's delivered bytes in units of its largest packet, since fragments differ
    double Goodput(Direction direction, SliceId slice) const
    {
        int64_t bytes = 0;
        int64_t largest = 1;
        for (const Fate& fate : fates)
        {
            if (fate[2] == slice && fate[3] == direction)
            {
                bytes += fate[5] >= 0 ? fate[4] : 0;
                largest = std::max(largest, fate[4]);
            }
        }
        return static_cast<double>(bytes) / static_cast<double>(largest);
    }

    std::vector<Fate> fates;
    std::vector<double> rewards;  //!< by frame
    std::vector<double> demandRb; //!< likewise, of the downlink
};

/// \return nothing, or the first packet whose fates differ
std::string
FirstDifference(const std::vector<Fate>& a, const std::vector<Fate>& b)
{
    const auto [x, y] = std::mismatch(a.begin(), a.end(), b.begin(), b.end());
    return x == a.end() && y == b.end()
               ? ""
               : (x == a.end() ? "none" : testing::PrintToString(*x)) + " against " +
                     (y == b.end() ? "none" : testing::PrintToString(*y));
}

/**
 * \return how far two counts of packets may differ by chance: four standard deviations of the
 * difference of two Poisson counts, and a twentieth for the fades, which take packets in runs
 */
double
Chance(double packets)
{
    return 4 * std::sqrt(2 * packets + 1) + packets / 20;
}

double
Mean(const std::vector<double>& values, std::size_t first = 0, std::size_t end = SIZE_MAX)
{
    end = std::min(end, values.size());
    return std::accumulate(values.data() + first, values.data() + end, 0.0) /
           static_cast<double>(end - first);
}

/// Calls check(scenario), which returns how many packets it compared, for the cases up to a
/// failure.
template <typename Check>
void
ForEachCase(uint32_t cases, unsigned without, Check check)
{
    double packets = 0;
    for (uint32_t seed = FirstCase(); seed <= Cases(cases) && !testing::Test::HasFailure(); ++seed)
    {
        RandomScenario scenario(seed, without);
        EXPECT_NO_THROW(packets += check(scenario)) << scenario.Write(Seconds(1));
    }
    EXPECT_GT(packets, 0);
}

TEST(Relation, SlotEqualsIp)
{
    ForEachCase(30, CORE, [](const RandomScenario& scenario) {
        const std::string text = scenario.Write(MilliSeconds(500));
        const Outcome slot(text, {"Agent.Type=random"});
        const Outcome ip(text, {"Agent.Type=random", "Run.Model=ip"});
        EXPECT_EQ(FirstDifference(slot.fates, ip.fates), "") << text;
        EXPECT_TRUE(testing::Test::HasFailure() || slot.rewards == ip.rewards) << text;
        return slot.fates.size();
    });
}

TEST(Relation, WatchingTheUesChangesNoFate)
{
    ForEachCase(10, 0, [](RandomScenario& scenario) {
        // Each path is sampled after exactly 10 m.
        scenario.Set("Radio.PathLoss", "'UMa'").SetSlices("Ues.Speed", "100");
        const std::string text = scenario.Write(MilliSeconds(800));
        const Outcome plain(text);
        EXPECT_EQ(FirstDifference(plain.fates, Outcome(text, {"Cell.UeReports=true"}).fates), "")
            << text;
        return plain.fates.size();
    });
}

TEST(Relation, SlotEqualsIpBehindACoreDelay)
{
    // Under ip, a change at a source, or in what it hears of its packets, must cross the core
    // first.
    ForEachCase(15, BY_FRAME | ONCE | CLOSED_LOOP, [](RandomScenario& scenario) {
        scenario.Set("Core.Delay", "'3ms'").SetSlices("Ues.Churn", "");
        // There the backhaul's queue is before the core, and on slot behind it.
        scenario.Set("Cell.BackhaulRate", "");
        const std::string text = scenario.Write(MilliSeconds(500));
        const Outcome slot(text);
        const Outcome ip(text, {"Run.Model=ip"});
        EXPECT_EQ(FirstDifference(slot.fates, ip.fates), "") << text;
        EXPECT_TRUE(testing::Test::HasFailure() || slot.rewards == ip.rewards) << text;
        return slot.fates.size();
    });
}

TEST(Relation, HandoversWithABackhaulQueueAreAlikeOnSlotAndIp)
{
    ForEachCase(5, CORE, [](RandomScenario& scenario) {
        scenario.Set("Layout.Cells", "3").Set("Layout.InterSiteDistance", "200");
        scenario.Set("Cell.BackhaulRate", "'5Mbps'").Set("Radio.TimeToTrigger", "'0s'");
        scenario.SetSlices("Ues.Speed", "300").SetSlices("Traffic.Interval", "'2ms'");
        const std::string text = scenario.Write(MilliSeconds(500));
        const Outcome slot(text);
        EXPECT_EQ(FirstDifference(slot.fates, Outcome(text, {"Run.Model=ip"}).fates), "") << text;
        return slot.fates.size();
    });
}

TEST(Relation, FixedQuotasGiveTheSameFatesAtAnyFrameDuration)
{
    ForEachCase(30, BY_FRAME, [](RandomScenario& scenario) {
        const Outcome usual(scenario.Set("Cell.FrameDuration", "").Write(Seconds(1)));
        for (const char* frame : {"'0.5ms'", "'125ms'", "'1s'"})
        {
            const std::string text = scenario.Set("Cell.FrameDuration", frame).Write(Seconds(1));
            EXPECT_EQ(FirstDifference(usual.fates, Outcome(text).fates), "") << text;
            if (testing::Test::HasFailure())
            {
                break;
            }
        }
        return usual.fates.size();
    });
}

/// Overloads the first slice with so many UEs that the MAC defers the tail of its backlog.
RandomScenario&
Crowd(RandomScenario& scenario, const std::string& scheduler)
{
    scenario.Set("Cell.FrameDuration", "").Set("Cell.ResourceBlocks", "11");
    scenario.Set("Layout.InterSiteDistance", "500").Set("Cell.BackhaulRate", "");
    scenario.Set("Cell.BufferSize", "").Set("Cell.RbgScheduling", "");
    scenario.Set("Cell.ChannelAwareSharing", "").SetSlices("Start", "", 1);
    scenario.SetSlices("Ues.Count", "300", 1).SetSlices("Ues.Radius", "150", 1);
    scenario.SetSlices("Traffic.Interval", "'25ms'", 1).SetSlices("Demand", "", 1);
    scenario.SetSlices("Traffic.PacketSize", "300", 1).SetSlices("Stop", "'100ms'", 1);
    return scenario.SetSlices("Scheduler", "'" + scheduler + "'", 1);
}

const Time CROWDED_SPAN = MilliSeconds(120);
const Texts ORDER_KEEPERS{"MaxRate", "ProportionalFair", "RoundRobin"};

TEST(Relation, ACrowdedSliceIsAlikeOnSlotAndIpAndAtAnyFrameDuration)
{
    std::size_t turn = 0;
    ForEachCase(6, CORE | BY_FRAME, [&turn](RandomScenario& scenario) {
        Crowd(scenario, ORDER_KEEPERS[turn++ % ORDER_KEEPERS.size()]).SetSlices("Stop", "");
        const std::string text = scenario.Write(CROWDED_SPAN);
        const Outcome slot(text);
        EXPECT_EQ(FirstDifference(slot.fates, Outcome(text, {"Run.Model=ip"}).fates), "") << text;
        for (const char* frame : {"'1ms'", "'120ms'"})
        {
            const auto other = scenario.Set("Cell.FrameDuration", frame).Write(CROWDED_SPAN);
            EXPECT_EQ(FirstDifference(slot.fates, Outcome(other).fates), "") << other;
        }
        return slot.fates.size();
    });
}

/// Ranks as another scheduler does, and counts how often it is asked.
class CountingScheduler : public UeScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("ns3::slicing::CountingScheduler")
                                .SetParent<UeScheduler>()
                                .AddConstructor<CountingScheduler>();
        return tid;
    }

    double GetMetric(const UeInfo& ue) const override
    {
        ++asked;
        return stock->GetMetric(ue);
    }

    bool KeepsOrder() const override
    {
        return keepsOrder;
    }

    static inline const UeScheduler* stock{nullptr};
    static inline bool keepsOrder{false};
    static inline uint64_t asked{0};
};

TEST(Relation, DeferringTheTailOfABacklogChangesNoFate)
{
    CountingScheduler::GetTypeId();
    std::size_t turn = 0;
    std::array<uint64_t, 2> asked{};
    ForEachCase(12, 0, [&](RandomScenario& scenario) {
        const std::string& name = ORDER_KEEPERS[turn++ % ORDER_KEEPERS.size()];
        const auto stock =
            ObjectFactory("ns3::slicing::" + name + "Scheduler").Create<UeScheduler>();
        CountingScheduler::stock = PeekPointer(stock);
        // A deferred UE whose queue is discarded keeps its place in the backlog a little longer.
        Crowd(scenario, "Counting").SetSlices("DiscardTime", "0", 1).SetSlices("Aqm", "", 1);
        const std::string text = scenario.Write(CROWDED_SPAN);
        std::array<std::vector<Fate>, 2> fates;
        for (const bool defers : {false, true})
        {
            CountingScheduler::keepsOrder = defers;
            fates[defers] = Outcome(text).fates;
            asked[defers] += std::exchange(CountingScheduler::asked, 0);
        }
        EXPECT_EQ(FirstDifference(fates[0], fates[1]), "") << name << '\n' << text;
        return fates[0].size();
    });
    EXPECT_LT(asked[true], asked[false] * 3 / 4);
}

/// Raises the load of the first slice. \return the most packets that it delivered
double
ExpectRisingGoodput(RandomScenario& scenario, const char* loaded)
{
    scenario.SetSlices("Demand", "", 1).SetSlices("Traffic.Direction", loaded, 1);
    PerDirection<double> most{};
    for (const char* interval : {"'8ms'", "'2ms'", "'250us'"})
    {
        const auto text = scenario.SetSlices("Traffic.Interval", interval, 1).Write(Seconds(1));
        const Outcome outcome(text);
        for (auto direction : DIRECTIONS)
        {
            const double delivered = outcome.Goodput(direction, 0);
            EXPECT_GE(delivered, most[direction] - Chance(most[direction]))
                << DIRECTION_NAMES[direction] << '\n'
                << text;
            most[direction] = std::max(most[direction], delivered);
        }
    }
    return most[DOWNLINK] + most[UPLINK];
}

TEST(Relation, MoreLoadNeverGivesLessGoodput)
{
    ForEachCase(30, BY_FRAME | CONTENDED | ONCE, [](RandomScenario& scenario) {
        double packets = ExpectRisingGoodput(scenario, "'Downlink'");
        packets += ExpectRisingGoodput(scenario, "'Uplink'");
        // The directions share the processing: where that is short, one gains at the other's cost.
        return packets +
               ExpectRisingGoodput(scenario.Set("Cell.ProcessingCapacity", "0"), "'Both'");
    });
}

TEST(Relation, AWiderCarrierNeverLosesMore)
{
    ForEachCase(30, 0, [](RandomScenario& scenario) {
        // A Demand grows with the bytes of an RB. The gNB keeps its power in each RB; a UE cannot.
        scenario.SetSlices("Demand", "").Set("Cell.ResourceBlocks", "13").Set("Cell.TxPower", "30");
        const Outcome narrow(scenario.Write(Seconds(1)));
        scenario.Set("Cell.ResourceBlocks", "130").Set("Cell.TxPower", "40");
        const std::string text = scenario.Write(Seconds(1));
        const Outcome wide(text);
        for (auto direction : DIRECTIONS)
        {
            const double before = narrow.Delivered(direction);
            EXPECT_GE(wide.Delivered(direction), before - Chance(before))
                << DIRECTION_NAMES[direction] << '\n'
                << text;
        }
        return narrow.fates.size();
    });
}

TEST(Relation, AUeThatCreepsGetsWhatAStillOneGets)
{
    ForEachCase(30, 0, [](RandomScenario& scenario) {
        const Outcome still(scenario.SetSlices("Ues.Speed", "0").Write(Seconds(1)));
        const std::string text = scenario.SetSlices("Ues.Speed", "0.01").Write(Seconds(1));
        const Outcome creeping(text);
        for (auto direction : DIRECTIONS)
        {
            const double expected = still.Delivered(direction);
            EXPECT_NEAR(creeping.Delivered(direction), expected, Chance(expected))
                << DIRECTION_NAMES[direction] << '\n'
                << text;
        }
        return still.fates.size();
    });
}

TEST(Relation, MoreLossNeverEarnsMore)
{
    // Rewards judge the packets that are offered, so those must be the same.
    ForEachCase(30, CLOSED_LOOP, [](RandomScenario& scenario) {
        // A fixed MCS keeps the RBs that the packets need, for which some rewards pay, as they are.
        scenario.Set("Cell.HarqAttempts", "1").Set("Cell.Mcs", "15");
        double least = INFINITY;
        std::size_t packets = 0;
        for (const char* bler : {"0", "0.4", "1"})
        {
            const std::string text = scenario.Set("Cell.Bler", bler).Write(Seconds(1));
            const Outcome outcome(text);
            // A slice's reward is of the order of 1.
            EXPECT_LE(Mean(outcome.rewards), least + 0.01) << text;
            least = std::min(least, Mean(outcome.rewards));
            packets += outcome.fates.size();
        }
        return packets;
    });
}

TEST(Relation, AFixedPolicyShowsNoTrend)
{
    // One run may drift by chance, so the changes of many are tested for a mean of 0.
    std::array<std::vector<double>, 2> changes;
    ForEachCase(40, ONCE | BY_FRAME, [&changes](RandomScenario& scenario) {
        // UEs cross their disc several times, and the queues settle within the first frames.
        scenario.Set("Cell.FrameDuration", "'100ms'").Set("Cell.BackhaulQueue", "5000");
        scenario.SetSlices("Ues.Count", "8").SetSlices("Ues.Radius", "400");
        scenario.SetSlices("Ues.Speed", "100").SetSlices("DiscardTime", "'50ms'");
        scenario.SetSlices("Traffic.Interval", "'100ms'").SetSlices("Demand", "");
        const Outcome outcome(scenario.Write(Seconds(12)));
        changes[0].push_back(Mean(outcome.rewards, 60) - Mean(outcome.rewards, 2, 12));
        // The RBs that the same packets need show the channel. Far UEs give them a long tail.
        std::vector<double> logs(outcome.demandRb.size());
        std::transform(outcome.demandRb.begin(),
                       outcome.demandRb.end(),
                       logs.begin(),
                       [](double rb) { return std::log(rb + 1e-3); });
        changes[1].push_back(Mean(logs, 60) - Mean(logs, 2, 12));
        return outcome.fates.size();
    });
    for (const auto& values : changes)
    {
        const auto count = static_cast<double>(values.size());
        const double mean = Mean(values);
        const double squares =
            std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
        const double error = std::sqrt((squares / count - mean * mean) / (count - 1));
        EXPECT_NEAR(mean, 0, 3.5 * error) << (&values == &changes[0] ? "reward" : "demand");
    }
}

} // namespace
} // namespace ns3::slicing
