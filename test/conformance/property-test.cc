// SPDX-License-Identifier: GPL-2.0-only

// What must hold in seeded random scenarios, under a hostile agent.

#include "scenario-fixture.h"

#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-packet-cell.h"

#include <cmath>

namespace ns3::slicing
{
namespace
{

/// Writes a valid scenario with random features.
class ScenarioWriter
{
  public:
    ScenarioWriter(uint64_t seed, bool lena)
        : m_random(seed),
          m_lena(lena)
    {
    }

    std::string Write()
    {
        const uint32_t slices = 1 + m_random.Below(5);
        m_text << "[Run]\nFrames = 60\n[Layout]\n";
        FastKey("Cells", {"1", "1", "3"});
        Key("InterSiteDistance", {"200", "500"});
        m_text << "[Radio]\n";
        FastKey("PathPeriod", {"'20ms'"});
        Key("PathLoss", {"'FreeSpace'", "'UMa'", "'UMi'"});
        FastKey("Fading", {"true", "false"});
        m_text << "[Controller]\n";
        Key("Reward", {"'Quadratic'", "'Sigmoid'", "'Sla'"});
        m_text << "[Cell]\n";
        Key("ResourceBlocks", {"11", "24", "51"});
        Key("Numerology", {"0", "1", "2"});
        FastKey("Pattern", {"'FDD'", "'FDD'", "'DDDSU'", "'DSUU'"});
        Key("Sharing",
            {"'Isolation'",
             "'Isolation'",
             "'Lending'",
             "'Lending'",
             "'Ratios'",
             "'StrictPriority'",
             "'NvsResource'",
             "'NvsRate'",
             "'NoSlicing'"});
        Key("ProcessingCapacity", {"0", "0.1", "1"});
        FastKey("BufferSize", {"0", "20000"});
        FastKey("BackhaulRate", {"0", "'5Mbps'"});
        FastKey("BackhaulQueue", {"5000", "1000000"});
        FastKey("BlockHeader", {"0", "0", "20"});
        FastKey("UplinkSendingDelay", {"0", "2"});
        FastKey("RawBufferReports", {"false", "true"});
        FastKey("Bler", {"-1", "-1", "0.5"});
        FastKey("HarqAttempts", {"1", "4"});
        FastKey("AccessPreambles", {"1", "54"});
        FastKey("AccessAttempts", {"1", "10"});
        for (uint32_t slice = 0; slice < slices; ++slice)
        {
            WriteSlice(slice);
        }
        return m_text.str();
    }

  private:
    void WriteSlice(uint32_t number)
    {
        constexpr auto churn = "{ MeanOn = '150ms', MeanOff = '50ms' }";
        m_text << "[[Slice]]\nName = 's" << number << "'\n";
        Key("Service", {"'eMBB'", "'URLLC'", "'mMTC'"});
        // Later slices may ask for more than is left, and be refused.
        Key("MinRb", {"0", "2", number < 2 ? "5" : "9"});
        Key("Start", {number < 2 ? "0" : "'10ms'", "'105ms'"});
        Key("Stop", {"0", "0", "'400ms'"});
        Key("Churn", {nullptr, churn});
        Key("UplinkAccess", {m_lena ? "'SchedulingRequest'" : nullptr});
        FastKey("Scheduler", {"'RoundRobin'", "'ProportionalFair'", "'EarliestDeadline'"});
        Key("QueueLimit", {"3000", "1000000"});
        Key("DiscardTime", {"0", "'7ms'"});
        Key("MaxRatio", {"50", "100"});
        Key("DedicatedRatio", {"0", "15"});
        Key("Demand", {"1", "{ Type = 'Poisson', Mean = 1 }"});
        m_text << "[Slice.Traffic]\nDirection = 'Both'\nArrivals = 'Poisson'\n";
        Key("PacketSize", {"20", "1400"});
        Key("Interval", {"'5ms'", "'50ms'"});
        m_text << "[Slice.Ues]\n";
        Key("Count", {"1", "3"});
        Key("Radius", {"150", "900"});
        FastKey("Speed", {"0", "300"});
        Key("Churn", {nullptr, churn});
    }

    /// Writes the key with one of the values, or not at all for null.
    void Key(const char* name, const std::vector<const char*>& values)
    {
        if (const char* value = values[m_random.Below(values.size())])
        {
            m_text << name << " = " << value << '\n';
        }
    }

    /// As Key, for what the nr model refuses.
    void FastKey(const char* name, const std::vector<const char*>& values)
    {
        if (!m_lena)
        {
            Key(name, values);
        }
    }

    Random m_random;
    bool m_lena;
    std::ostringstream m_text;
};

/// Asks for anything finite: nothing, less than nothing, crumbs, or more than there is.
class HostileAgent : public Agent
{
  public:
    Allocation Decide(const CellState& state) override
    {
        const std::array extremes{0.0, -1e300, 1e-300, 1e-4, 1.7e308};
        Allocation allocation;
        for (const auto& s : state.slices)
        {
            for (auto resource : RESOURCES)
            {
                const uint32_t kind = m_random.Below(4);
                if (kind == 0)
                {
                    allocation[s.id][resource] = extremes[m_random.Below(extremes.size())];
                }
                else if (kind == 1)
                {
                    allocation[s.id][resource] =
                        m_random.Uniform() * state.capacity.Total(resource);
                }
            }
        }
        return allocation;
    }
};

/// Checks one cell against its own traces.
class Auditor
{
  public:
    explicit Auditor(Ptr<Controller> controller)
        : m_controller(controller)
    {
        controller->TraceConnectWithoutContext("Frame", MakeCallback(&Auditor::CheckFrame, this));
        controller->GetCell()->TraceConnectWithoutContext("Grant",
                                                          MakeCallback(&Auditor::NoteGrant, this));
        controller->GetCell()->TraceConnectWithoutContext(
            "Delivery",
            MakeCallback(&Auditor::NoteDelivery, this));
    }

    std::vector<double> rewards;
    uint64_t deliveries{0};

  private:
    void NoteGrant(const Grant& grant)
    {
        m_slots[{grant.time, grant.direction}][grant.slice] += grant.rbs;
    }

    void NoteDelivery(const PacketFate& packet)
    {
        EXPECT_GT(packet.time, packet.arrival);
        ++deliveries;
    }

    void CheckFrame(const CellState& state)
    {
        std::map<SliceId, Quota> quotas;
        PerResource<double> sums{};
        for (const auto& s : state.slices)
        {
            quotas[s.id] = s.quota;
            rewards.push_back(s.reward.Total());
            for (auto resource : RESOURCES)
            {
                EXPECT_GE(s.quota.amount[resource], 0);
                sums[resource] += s.quota.amount[resource];
            }
            for (auto direction : DIRECTIONS)
            {
                EXPECT_GE(s.quota.Rb(direction),
                          std::min(s.slice->minRb, state.capacity.rb[direction]));
                const auto& link = s.report.link[direction];
                EXPECT_THAT(link.satisfaction, testing::AllOf(testing::Ge(0), testing::Le(1)));
                EXPECT_THAT(link.delay, testing::AllOf(testing::Ge(0), testing::Lt(100)));
                EXPECT_TRUE(std::isfinite(link.demandRb + link.backlogRb));
                EXPECT_LE(link.latePackets, link.duePackets);
            }
        }
        for (auto resource : RESOURCES)
        {
            EXPECT_LE(sums[resource], state.capacity.Total(resource) + 1e-9);
        }
        CheckSlots(state.capacity, quotas);
        CheckTotals(state.capacity);
    }

    void CheckSlots(const Capacity& capacity, const std::map<SliceId, Quota>& quotas)
    {
        for (const auto& [slot, grants] : std::exchange(m_slots, {}))
        {
            uint32_t all = 0;
            for (const auto& [slice, rbs] : grants)
            {
                ASSERT_EQ(quotas.count(slice), 1);
                EXPECT_TRUE(capacity.lends || rbs <= quotas.at(slice).Rb(slot.second));
                all += rbs;
            }
            EXPECT_LE(all, capacity.rb[slot.second]);
        }
    }

    void CheckTotals(const Capacity& capacity) const
    {
        for (SliceId id = 0; capacity.hasPackets && id < m_controller->GetNSlices(); ++id)
        {
            for (auto direction : DIRECTIONS)
            {
                const auto& totals = *m_controller->GetCell()->GetTotals(id, direction);
                EXPECT_LE(totals.underWay, totals.offered);
                EXPECT_EQ(totals.offered, totals.delivered + totals.Dropped() + totals.underWay);
            }
        }
    }

    Ptr<Controller> m_controller;
    std::map<std::pair<Nanos, Direction>, std::map<SliceId, uint32_t>> m_slots;
};

/// \return each reward, and then each cell's number of deliveries
std::vector<double>
Audit(const Scenario& scenario)
{
    auto agent = CreateObject<HostileAgent>();
    agent->AssignStreams(1);
    std::list<Auditor> auditors;
    Simulation simulation(scenario, {agent});
    for (const auto& controller : simulation.GetControllers())
    {
        auditors.emplace_back(controller);
    }
    while (simulation.GetFrames() < scenario.run->frames && !testing::Test::HasFailure())
    {
        simulation.Step();
    }
    std::vector<double> results;
    for (const auto& auditor : auditors)
    {
        results.insert(results.end(), auditor.rewards.begin(), auditor.rewards.end());
        results.push_back(static_cast<double>(auditor.deliveries));
    }
    return results;
}

class Properties : public testing::TestWithParam<std::string>
{
};

TEST_P(Properties, HoldInRandomScenariosUnderAHostileAgent)
{
    const std::map<std::string, uint32_t> cases{{"frame", 60}, {"slot", 60}, {"ip", 20}, {"nr", 8}};
    double deliveries = 0;
    for (uint32_t seed = 1; seed <= Cases(cases.at(GetParam())) && !HasFailure(); ++seed)
    {
        const std::string text = ScenarioWriter(seed, GetParam() == "nr").Write();
        SCOPED_TRACE("case " + std::to_string(seed) + ":\n" + text);
        RngSeedManager::SetRun(seed);
        const Scenario scenario =
            FromText(text, {"Run.Model=" + GetParam(), "Run.SharedAgent=true"});
        const auto first = Audit(scenario);
        EXPECT_EQ(Audit(scenario), first);
        deliveries += first.back();
    }
    RngSeedManager::SetRun(1);
    EXPECT_EQ(deliveries > 0, GetParam() != "frame");
}

INSTANTIATE_TEST_SUITE_P(Models,
                         Properties,
                         testing::ValuesIn(WithNr({"frame", "slot", "ip"})),
                         [](const auto& info) { return info.param; });

} // namespace
} // namespace ns3::slicing
