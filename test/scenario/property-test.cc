// SPDX-License-Identifier: GPL-2.0-only

// Seeded random scenarios under a hostile agent, and seeded damage to the files that are parsed.
// SLICING_CASES multiplies the number of cases, for a longer search than CI makes.

#include "scenario-fixture.h"

#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-built-in.h"
#include "ns3/slicing-csv-reader.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-packet-cell.h"

#include <cmath>

namespace ns3::slicing
{
namespace
{

uint32_t
Cases(uint32_t count)
{
    const char* factor = std::getenv("SLICING_CASES");
    return factor ? count * std::stoul(factor) : count;
}

/// Writes a valid scenario with random features.
class ScenarioWriter
{
  public:
    explicit ScenarioWriter(uint64_t seed)
        : m_random(seed)
    {
    }

    std::string Write()
    {
        const uint32_t slices = 1 + m_random.Below(5);
        m_text << "[Run]\nFrames = 60\n[Layout]\n";
        Key("Cells", {"1", "1", "3"});
        Key("InterSiteDistance", {"200", "500"});
        m_text << "[Radio]\nPathPeriod = '20ms'\n";
        Key("PathLoss", {"'FreeSpace'", "'UMa'", "'UMi'"});
        Key("Fading", {"true", "false"});
        m_text << "[Controller]\n";
        Key("Reward", {"'Quadratic'", "'Sigmoid'", "'Sla'"});
        m_text << "[Cell]\n";
        Key("ResourceBlocks", {"11", "24", "51"});
        Key("Numerology", {"0", "1", "2"});
        Key("Pattern", {"'FDD'", "'FDD'", "'DDDSU'", "'DSUU'"});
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
        Key("BufferSize", {"0", "20000"});
        Key("BackhaulRate", {"0", "'5Mbps'"});
        Key("BackhaulQueue", {"5000", "1000000"});
        Key("Bler", {"-1", "-1", "0.5"});
        Key("HarqAttempts", {"1", "4"});
        Key("AccessPreambles", {"1", "54"});
        Key("AccessAttempts", {"1", "10"});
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
        Key("Scheduler", {"'RoundRobin'", "'ProportionalFair'", "'EarliestDeadline'"});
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
        Key("Speed", {"0", "300"});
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

    Random m_random;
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
    double deliveries = 0;
    for (uint32_t seed = 1; seed <= Cases(GetParam() == "ip" ? 20 : 60) && !HasFailure(); ++seed)
    {
        const std::string text = ScenarioWriter(seed).Write();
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
                         testing::Values("frame", "slot", "ip"),
                         [](const auto& info) { return info.param; });

/// Replaces, removes or repeats a few stretches of a text.
std::string
Damage(std::string text, Random& random)
{
    using namespace std::string_literals;
    const std::array pieces{"\""s,   "'"s,          ","s, ";"s,    "\t"s,  "\n"s, "\r"s,
                            "."s,    "-"s,          "0"s, "9e99"s, "nan"s, "["s,  "]"s,
                            "{"s,    "}"s,          "="s, "|"s,    " "s,   "\0"s, "\xEF\xBB\xBF"s,
                            "\xFF"s, "4294967297"s, ""s};
    for (uint32_t edits = 1 + random.Below(3); edits > 0; --edits)
    {
        const std::size_t place = random.Below(text.size());
        text.replace(place,
                     random.Below(3),
                     random.Below(8) == 0 ? text.substr(random.Below(text.size()), 30)
                                          : pieces[random.Below(pieces.size())]);
    }
    return text;
}

/// Damages a text again and again. Each result is read, or refused with an Error naming its file.
template <typename Read>
void
Fuzz(const std::string& text, uint32_t cases, Read read)
{
    Folder folder;
    Random random(text.size());
    uint32_t refused = 0;
    for (uint32_t i = 0; i < cases && !testing::Test::HasFailure(); ++i)
    {
        const std::string damaged = Damage(text, random);
        SCOPED_TRACE(damaged);
        try
        {
            read(folder.Write("damaged", damaged));
        }
        catch (const Error& error)
        {
            EXPECT_THAT(error.what(), testing::HasSubstr("damaged"));
            ++refused;
        }
    }
    EXPECT_THAT(refused, testing::AllOf(testing::Gt(0), testing::Lt(cases)));
}

TEST(Fuzz, ADamagedScenarioIsReadOrRefused)
{
    for (const auto& text : {BUSY, ScenarioWriter(1).Write(), GetBuiltInScenarios().at("thesis-3")})
    {
        Fuzz(text, Cases(400), [](const std::string& file) { LoadScenario(file); });
    }
}

TEST(Fuzz, ADamagedCsvFileIsReadOrRefused)
{
    for (const auto* text : {"Load of a cell\ntime,\"rb, down\",x\n0.5,12,a\n1.5,1e1,b\n2.5,0,c\n",
                             "time;rb, down\r\n0,5;1.200,5\r\n\r\n1,5;3\r\n"})
    {
        Fuzz(text, Cases(2000), [](const std::string& file) {
            for (CsvReader reader(file, {"time", "rb, down"}); reader.NextRow();)
            {
                EXPECT_TRUE(std::isfinite(reader.GetNumber(0)));
                EXPECT_GE(reader.GetAmount(1), 0);
            }
        });
    }
}

} // namespace
} // namespace ns3::slicing
