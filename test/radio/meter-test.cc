// SPDX-License-Identifier: GPL-2.0-only

// A meter by itself, with packets whose fates are set by hand.

#include "traffic-fixture.h"

#include "ns3/slicing-meter.h"
#include "ns3/slicing-random.h"
#include "ns3/slicing-reward.h"

#include <algorithm>

namespace ns3::slicing
{

namespace
{

constexpr uint32_t BYTES = 1000;
constexpr Nanos BOUND = 20 * MS;

struct Scripted
{
    Nanos arrival;
    Nanos end; //!< of its time under way
    bool lost;
};

Sla
SlaOf(Nanos bound = BOUND)
{
    return {NanoSeconds(bound), 90, DataRate("1Mbps"), 0.05};
}

/// \param packets by arrival \return the report of each frame
std::vector<LinkReport>
Measure(const std::vector<Scripted>& packets, Nanos frame, Nanos length, const Sla& sla = SlaOf())
{
    Meter meter(sla, frame, 1000 * MS);
    std::vector<LinkReport> reports;
    for (Nanos start = 0; start < length; start += frame)
    {
        meter.BeginFrame(start);
        for (const auto& [arrival, end, lost] : packets)
        {
            if (arrival >= start && arrival < start + frame)
            {
                meter.Offer(arrival, BYTES, 1);
                meter.Transmit(1, BYTES);
            }
            if (end >= start && end < start + frame)
            {
                lost ? meter.Drop(arrival, BYTES, 0, end, BLOCK_ERROR)
                     : meter.Deliver(arrival, BYTES, end);
            }
        }
        reports.push_back(meter.EndFrame(1));
    }
    return reports;
}

std::vector<double>
Earnings(const RewardFunction& form, const std::vector<LinkReport>& links)
{
    const auto slice = CreateObject<Slice>();
    Capacity capacity;
    capacity.rb = {10, 10};
    capacity.hasPackets = true;
    std::vector<double> rewards;
    for (const auto& link : links)
    {
        SliceReport report;
        report.delayBound = BOUND * 1e-9;
        report.link[DOWNLINK] = link;
        rewards.push_back(form.Evaluate(*slice, capacity, {}, report).Total());
    }
    return rewards;
}

TEST(Meter, CountsEachPacketUntilTwiceItsBound)
{
    // In time after 5 ms, late after 30 ms, lost after 3 ms, and never delivered.
    const auto links = Measure({{MS, 6 * MS, false},
                                {2 * MS, 32 * MS, false},
                                {3 * MS, 6 * MS, true},
                                {4 * MS, 999 * MS, false}},
                               10 * MS,
                               60 * MS);
    EXPECT_EQ(links[0].satisfaction, 0.5);
    EXPECT_DOUBLE_EQ(*links[0].cappedDelay, (5 + 40) * 1e-3 / 2);
    EXPECT_EQ(std::pair(links[2].duePackets, links[2].latePackets), std::pair(4UL, 3UL));
    EXPECT_EQ(links[2].satisfaction, 0.25);
    EXPECT_DOUBLE_EQ(*links[2].cappedDelay, (5 + 3 * 40) * 1e-3 / 4);
    EXPECT_DOUBLE_EQ(*links[3].cappedDelay, (5 + 30 + 2 * 40) * 1e-3 / 4);
    EXPECT_EQ(links[5].satisfaction, 0.25) << "nothing newer has been judged";
}

TEST(Meter, ForgetsALostPacketWithTheSlasWindow)
{
    const auto links = Measure({{MS, 2 * MS, true}}, 10 * MS, 1200 * MS);
    EXPECT_EQ(links[100].satisfaction, 0);
    EXPECT_EQ(links[110].satisfaction, 1);
}

TEST(Meter, LosingAPacketNeverEarnsMoreThanDeliveringItHoweverLate)
{
    Random random(7);
    int worse = 0;
    for (int trial = 0; trial < 60; ++trial)
    {
        const Nanos frame = std::array{2 * MS, 10 * MS, 35 * MS, 250 * MS}[trial % 4];
        const uint32_t gap = trial % 3 == 0 ? 150 : 8;
        const uint32_t longest = trial % 5 == 0 ? 900 : 45;
        std::vector<Scripted> kept;
        std::vector<Scripted> lossy;
        for (Nanos time = 1; time < 700 * MS; time += (1 + random.Below(gap)) * MS)
        {
            const uint32_t delay = 1 + random.Below(longest);
            kept.push_back({time, time + delay * MS, random.Below(10) == 0});
            lossy.push_back(random.Below(4) > 0
                                ? kept.back()
                                : Scripted{time, time + random.Below(delay) * MS, true});
        }
        const auto before = Measure(kept, frame, 3500 * MS);
        const auto after = Measure(lossy, frame, 3500 * MS);
        for (const std::string name : {"Sigmoid", "Quadratic", "Sla"})
        {
            const auto form = Make<RewardFunction>(name + "Reward");
            const auto more = Earnings(*form, before);
            const auto less = Earnings(*form, after);
            double gain = 0;
            for (std::size_t i = 0; i < more.size(); ++i)
            {
                gain += less[i] - more[i];
                // The SLA's loss ratio takes a drop when it happens, so only its sum is bound.
                ASSERT_TRUE(name == "Sla" || less[i] <= more[i] + 1e-12)
                    << name << " " << trial << " " << i;
            }
            EXPECT_LE(gain, 1e-9) << name << " " << trial;
            worse += gain < 0;
        }
    }
    EXPECT_GT(worse, 100);
}

TEST(Meter, ALatePacketIsLostUnderADelayCritical5qi)
{
    Sla sla = SlaOf();
    const std::vector<Scripted> packets{{MS, 2 * MS, false}, {2 * MS, 25 * MS, false}};
    EXPECT_EQ(Measure(packets, 10 * MS, 50 * MS, sla).back().sla.lossRatio, 0);
    sla.lateIsLost = true;
    const auto status = Measure(packets, 10 * MS, 50 * MS, sla).back().sla;
    EXPECT_EQ(status.lossRatio, 0.5);
    EXPECT_NEAR(status.shortfall, (0.5 - 0.1) + (0.5 - 0.05), 1e-6);
}

TEST(Meter, APacketKeepsTheBoundUnderWhichItArrived)
{
    Meter meter(SlaOf(), 10 * MS, 1000 * MS);
    std::vector<std::pair<uint64_t, uint64_t>> dueAndLate;
    for (Nanos frame = 0; frame < 52; ++frame)
    {
        if (frame == 1)
        {
            meter.SetSla(SlaOf(500 * MS), 0, 10 * MS);
        }
        meter.BeginFrame(frame * 10 * MS);
        if (frame < 2)
        {
            meter.Offer(frame * 10 * MS + MS, BYTES, 1);
        }
        if (frame == 5)
        {
            meter.Deliver(MS, BYTES, 55 * MS);
            meter.Deliver(11 * MS, BYTES, 55 * MS);
        }
        const auto link = meter.EndFrame(1);
        dueAndLate.emplace_back(link.duePackets, link.latePackets);
    }
    EXPECT_EQ(dueAndLate[2], std::pair(1UL, 1UL));
    EXPECT_EQ(dueAndLate[51], std::pair(1UL, 0UL));
    EXPECT_EQ(std::count(dueAndLate.begin(), dueAndLate.end(), std::pair(0UL, 0UL)), 50);
}

TEST(Meter, ABoundOfManyFramesFallsDueWithinAThousandth)
{
    const auto links = Measure({{MS, 1000000 * MS, false}}, MS / 2, 10100 * MS, SlaOf(10000 * MS));
    const auto due = std::find_if(links.begin(), links.end(), [](const auto& link) {
        return link.latePackets == 1;
    });
    EXPECT_THAT(due - links.begin(), testing::AllOf(testing::Ge(20002), testing::Le(20022)));
}

TEST(SlaWindow, OneOfManyFramesForgetsWithinAThousandth)
{
    SlaWindow window(SlaOf(), 200000, MS / 2);
    SlaWindow::Counts counts;
    counts.due = counts.late = 1;
    int frames = 0;
    for (; frames < 300000 && window.Add(counts, {}).delayMissed; ++frames)
    {
        counts = {};
    }
    EXPECT_NEAR(frames, 200000, 200);
}

} // namespace

} // namespace ns3::slicing
