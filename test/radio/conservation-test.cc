// SPDX-License-Identifier: GPL-2.0-only

#include "non-empty.h"
#include "radio-fixture.h"

namespace ns3::slicing
{

namespace
{

using ConservationTest = RadioTest;

TEST_F(ConservationTest, EveryQueueDrainsOnceTrafficStops)
{
    for (const char* pattern : {"FDD", "DDDSU", "DDDDDDDSUU"})
    {
        auto& cell = AddCell({{"Pattern", pattern},
                              {"Bler", "0.3"},
                              {"HarqProcesses", "2"},
                              {"BackhaulRate", "30Mbps"}});
        for (const char* service : {"eMBB", "URLLC", "mMTC"})
        {
            for (const char* discard : {"0s", "7ms"})
            {
                SliceId id = cell.AddSlice(
                    8,
                    {{"Service", service}, {"DiscardTime", discard}, {"QueueLimit", "9000"}});
                for (int i = 0; i < 20; ++i)
                {
                    auto traffic = Poisson(i % 4 < 2 ? "1ms" : "15ms", 100 + 60 * i);
                    traffic.emplace_back("MaxMessages", "30");
                    Load(AddUe(cell, id), DIRECTIONS[i % 2], traffic);
                }
            }
        }
        Simulate(5);
        for (SliceId id = 0; id < 6; ++id)
        {
            for (auto direction : DIRECTIONS)
            {
                EXPECT_EQ(cell.Totals(id, direction).offered, 300U);
                EXPECT_EQ(cell.Totals(id, direction).underWay, 0U) << pattern << " " << id;
                EXPECT_TRUE(cell.frames.back().slices[id].report.link[direction].idle);
                EXPECT_EQ(cell.frames.back().slices[id].report.link[direction].backlogBytes, 0);
            }
        }
        Reset();
    }
}

TEST_F(ConservationTest, EachDropHasItsReason)
{
    auto& cell = AddCell(Ideal(
        {{"BufferSize", "1000000"}, {"BackhaulRate", "400Mbps"}, {"BackhaulQueue", "50000"}}));
    const std::array reasons{QUEUE_FULL, EXPIRED, BUFFER_FULL, BACKHAUL_FULL};
    cell.AddSlice(5, {{"QueueLimit", "20000"}});
    cell.AddSlice(5, {{"DiscardTime", "10ms"}});
    cell.AddSlice(5);
    cell.AddSlice(5);
    for (SliceId id = 0; id < reasons.size(); ++id)
    {
        Flood(AddUe(cell, id));
        cell.Wanted(id)[BUFFER] = reasons[id] == BUFFER_FULL ? 0.05 : 0.3;
        cell.Wanted(id)[BACKHAUL] = reasons[id] == BACKHAUL_FULL ? 0.01 : 0.3;
    }
    Simulate(2);
    for (SliceId id = 0; id < reasons.size(); ++id)
    {
        EXPECT_GT(cell.Totals(id).Dropped(), 15000U);
        EXPECT_EQ(cell.Totals(id).Dropped(), cell.Totals(id).droppedBy[reasons[id]]);
    }
    const auto& last = cell.frames.back().slices;
    EXPECT_NEAR(last[2].report.usedBuffer, 0.05 - 0.0007, 0.0007);
    EXPECT_NEAR(last[3].report.usedBackhaul, 0.01, 1e-9);
    EXPECT_NEAR(cell.Mbps(3), 4, 0.02);
}

TEST_F(ConservationTest, UesAndSlicesLeaveWithPacketsInFlight)
{
    auto& cell = AddCell({{"Bler", "0.4"}, {"BackhaulRate", "60Mbps"}});
    std::vector<Ptr<Ue>> ues;
    ues.reserve(3);
    for (int i = 0; i < 3; ++i)
    {
        ues.push_back(Flood(Flood(AddUe(cell, cell.AddSlice(17))), UPLINK));
    }
    Simulator::Schedule(MicroSeconds(103300), &Gnb::Detach, cell.gnb, ues[0]);
    Simulator::Schedule(MicroSeconds(104700), &Ue::SetPresent, ues[1], false);
    Simulate(0.1);
    cell.controller->Leave(2);
    Simulate(1);
    for (SliceId id = 0; id < 3; ++id)
    {
        for (auto direction : DIRECTIONS)
        {
            EXPECT_GT(cell.Totals(id, direction).droppedBy[DEPARTED], 500U);
            EXPECT_EQ(cell.Totals(id, direction).underWay, 0U);
        }
    }

    ues[1]->SetPresent(true);
    cell.controller->Arrive(2);
    Simulate(0.1);
    for (auto direction : DIRECTIONS)
    {
        EXPECT_TRUE(cell.frames.back().slices[0].report.link[direction].idle);
        EXPECT_GT(cell.frames.back().slices[1].report.link[direction].servedBytes, 0U);
        EXPECT_GT(cell.frames.back().slices[2].report.link[direction].servedBytes, 0U);
    }
}

TEST_F(ConservationTest, ThousandsOfDevicesComeAndGo)
{
    auto& cell = AddCell({});
    cell.AddSlice(51, {{"Service", "mMTC"}});
    const Settings weak{{"Sinr", Constant(5)}};
    std::deque<Ptr<Ue>> ues;
    for (int step = 0; step < 100; ++step)
    {
        for (int i = 0; i < 50; ++i)
        {
            ues.push_back(Load(AddUe(cell, 0, weak), UPLINK, Poisson("500ms", 128)));
        }
        Simulate(0.03);
        for (; ues.size() > (step < 99 ? 1000 : 0); ues.pop_front())
        {
            cell.gnb->Detach(ues.front());
        }
    }
    Simulate(0.02);
    const auto& totals = cell.Totals(0, UPLINK);
    EXPECT_GT(totals.delivered, 5000U);
    EXPECT_GT(totals.droppedBy[DEPARTED], 0U);
    EXPECT_EQ(totals.underWay, 0U);
    EXPECT_EQ(cell.frames.back().slices[0].report.ues, 0U);
}

TEST_F(ConservationTest, AUeCanGoOnInAnotherEnvironment)
{
    auto& first = AddCell();
    auto& second = AddCell();
    auto mover = AddUe(first, first.AddSlice(51));
    auto resident = AddUe(second, second.AddSlice(51));
    first.gnb->Detach(mover);
    second.gnb->Attach(mover);
    EXPECT_NE(mover->GetId(), resident->GetId());
}

TEST_F(ConservationTest, CellsInEnvironmentsOfTheirOwnEqualTheirSerialRuns)
{
    auto run = [this](int cells) {
        for (int i = 0; i < cells; ++i)
        {
            auto& cell = AddCell({});
            Load(AddUe(cell, cell.AddSlice(20), {{"Sinr", Constant(8)}}),
                 UPLINK,
                 Poisson("2ms", 900));
        }
        Simulate(1);
        auto fates = m_cells.front().Fates(0);
        Reset();
        return fates;
    };
    EXPECT_TRUE(run(1) == run(3));
}

TEST_F(ConservationTest, RandomHandoversDeparturesAndQuotasLoseTrackOfNothing)
{
    for (int seed = 0; seed < 28; ++seed)
    {
        SCOPED_TRACE(seed);
        Random random(seed);
        auto pick = [&random](std::vector<std::string> all) {
            return all[random.Below(all.size())];
        };
        const std::string policy = std::array{"Isolation",
                                              "Lending",
                                              "Ratios",
                                              "NoSlicing",
                                              "StrictPriority",
                                              "NvsResource",
                                              "NvsRate"}[seed % 7];
        const Settings settings{
            {"Environment", Make<Object>("RadioEnvironment", {{"Fading", "true"}})},
            {"Sharing", "ns3::slicing::" + policy + "Sharing"},
            {"Pattern", pick({"FDD", "DDDSU", "DSUU"})},
            {"SpecialSlot", "6:4:4"},
            {"Numerology", pick({"0", "1", "2"})},
            {"ProcessingCapacity", pick({"0", "0.2", "1"})},
            {"BackhaulRate", pick({"0bps", "10Mbps"})},
            {"BufferSize", pick({"0", "40000"})},
            {"HarqProcesses", pick({"1", "16"})},
            {"AccessPreambles", "2"}};
        std::vector<Watched*> cells;
        for (double x : {0, 200, 400})
        {
            auto own = settings;
            own.push_back(At({x, 0, 10}));
            auto& cell = *cells.emplace_back(&AddCell(own));
            for (const char* service : {"eMBB", "URLLC", "mMTC"})
            {
                cell.AddSlice(
                    17,
                    {{"Service", service},
                     {"MinRb", "0"},
                     {"DiscardTime", pick({"0s", "8ms"})},
                     {"Scheduler", pick({"RoundRobin", "ProportionalFair", "EarliestDeadline"})}});
            }
        }
        std::vector<Ptr<Ue>> ues;
        for (int i = 0; i < 18; ++i)
        {
            auto traffic = Poisson("4ms", 40 + random.Below(1400));
            traffic.emplace_back("MaxMessages", "80");
            auto ue = AddUe(*cells[i % 3], i / 6, {At({200.0 * (i % 3), 40, 1}, 10)});
            ues.push_back(Load(Load(ue, DOWNLINK, traffic), UPLINK, traffic));
        }

        for (int step = 0; step < 300; ++step)
        {
            Simulator::Stop(MicroSeconds(random.Below(2000)));
            Simulator::Run();
            auto& cell = *cells[random.Below(3)];
            auto ue = ues[random.Below(ues.size())];
            SliceId id = random.Below(3);
            switch (random.Below(6))
            {
            case 0:
                ue->SetPresent(!ue->IsPresent());
                break;
            case 1:
                random.Below(4) == 0 ? cell.controller->Leave(id) : cell.controller->Arrive(id);
                break;
            case 2:
                cell.Wanted(id)[RESOURCES[random.Below(5)]] =
                    random.Below(2) * std::exp(6 * random.Uniform() - 3);
                break;
            default:
                cell.gnb->Attach(ue);
            }
        }
        for (auto* cell : cells)
        {
            for (SliceId id = 0; id < 3; ++id)
            {
                cell->controller->Arrive(id);
                cell->Wanted(id) = {17};
            }
        }
        Simulate(6);

        for (const auto* cell : cells)
        {
            std::map<std::pair<Nanos, Direction>, uint32_t> rbs;
            for (const auto& grant : NonEmpty(cell->grants))
            {
                ASSERT_LE((rbs[{grant.time, grant.direction}] += grant.rbs), 51U);
            }
            for (const auto& packet : NonEmpty(cell->delivered))
            {
                ASSERT_GT(packet.time - packet.arrival, MS / 4);
            }
            for (SliceId id = 0; id < 3; ++id)
            {
                EXPECT_EQ(cell->Totals(id).underWay + cell->Totals(id, UPLINK).underWay, 0U);
            }
            for (const auto& s : NonEmpty(cell->frames.back().slices))
            {
                EXPECT_EQ(s.report.link[DOWNLINK].backlogBytes, 0);
                EXPECT_EQ(s.report.link[UPLINK].satisfaction, 1);
            }
        }
        Reset();
    }
}

} // namespace

} // namespace ns3::slicing
