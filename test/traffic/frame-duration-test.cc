// SPDX-License-Identifier: GPL-2.0-only

#include "scenario-fixture.h"

#include "ns3/slicing-packet-cell.h"

namespace ns3::slicing
{

namespace
{

using Fates = std::vector<std::tuple<Nanos, SliceId, uint32_t, Nanos>>;

void
NoteFate(Fates* fates, const PacketFate& packet)
{
    if (packet.arrival < 900 * MS)
    {
        fates->emplace_back(packet.arrival, packet.slice, packet.bytes, packet.time);
    }
}

/// \return the deliveries of the packets that arrive early in a run of 1 s
Fates
RunInFramesOf(const std::string& text, const std::string& model, Nanos frame)
{
    const auto scenario =
        FromText(text,
                 {"Run.Model=" + model, "Cell.FrameDuration=" + std::to_string(frame) + "ns"});
    Simulation simulation(scenario, CreateAgents(scenario));
    Fates fates;
    simulation.GetControllers()[0]->GetCell()->TraceConnectWithoutContext(
        "Delivery",
        MakeBoundCallback(&NoteFate, &fates));
    while (static_cast<Nanos>(simulation.GetFrames()) * frame < SECOND)
    {
        simulation.Step();
    }
    std::sort(fates.begin(), fates.end());
    return fates;
}

TEST(FrameDuration, ChangesNeitherADemandNorWhenUesComeAndGo)
{
    const std::string text = R"(
[Cell]
Mcs = 16
Bler = 0
Sharing = "Isolation"
[[Slice]]
Name = "demand"
Demand = { Type = "Daily", Law = { Type = "Poisson", Mean = 6 }, Period = 30 }
Ues = { Start = "130ms", Stop = "770ms" }
[[Slice]]
Name = "churn"
Ues = { Count = 3, Churn = { MeanOn = "70ms", MeanOff = "40ms" } }
Traffic = { DataRate = "1Mbps" }
)";
    const auto expected = RunInFramesOf(text, "slot", 10 * MS);
    ASSERT_GT(expected.size(), 300U);
    for (const char* model : {"slot", "ip"})
    {
        for (Nanos frame : {MS / 2, 7 * MS, 250 * MS, SECOND})
        {
            EXPECT_EQ(RunInFramesOf(text, model, frame), expected) << model << ' ' << frame;
        }
    }
}

TEST(FrameDuration, LeavesALightDemandWithAShortDelay)
{
    const auto fates = RunInFramesOf(
        "[Cell]\nMcs = 16\nBler = 0\n[[Slice]]\nName = 'a'\nService = 'URLLC'\nDemand = 10",
        "slot",
        SECOND);
    ASSERT_FALSE(fates.empty());
    for (const auto& [arrival, slice, bytes, delivery] : fates)
    {
        // A fifth of the cell for 10 ms is 2 ms of all of it, after the scheduling delay.
        EXPECT_LT(delivery - arrival, 5 * MS);
    }
}

} // namespace

} // namespace ns3::slicing
