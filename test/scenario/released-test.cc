// SPDX-License-Identifier: GPL-2.0-only

// What users stored with an earlier release opens whole. Those releases wrote test/released.

#include "scenario-fixture.h"

#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-agent-files.h"
#include "ns3/slicing-learning.h"
#include "ns3/slicing-suggest.h"
#include "ns3/slicing-type-names.h"

#include <nlohmann/json.hpp>

namespace ns3::slicing
{
namespace
{

const std::filesystem::path RELEASE = SLICING_RELEASED "/0.1.0";

std::string
ToTestName(const testing::TestParamInfo<std::string>& test)
{
    return FoldName(test.param);
}

class ReleasedAgent : public testing::TestWithParam<std::string>
{
  protected:
    struct Outcome
    {
        std::vector<double> rbs;
        double reward{0};
    };

    void SetUp() override
    {
        if (m_name == "recurrent" && !HasLearnLibrary())
        {
            GTEST_SKIP() << "built without LibTorch";
        }
        RngSeedManager::SetRun(7);
    }

    void TearDown() override
    {
        RngSeedManager::SetRun(1);
    }

    /// Runs a saved agent on the scenario that it was trained on; it learns if it is to be saved.
    Outcome Play(const std::string& file, uint64_t frames, const std::string& save = "") const
    {
        const std::string name = m_name == "factored-slot"     ? "sla-bursty"
                                 : m_name == "double-dqn-slot" ? "default"
                                                               : "thesis-2";
        const auto scenario =
            LoadScenario(name,
                         {"Agent.Type=" + DashedName(FindSavedType(file)),
                          save.empty() ? "Agent.Learn=false" : "Agent.Learn=true"});
        const auto agents = CreateAgents(scenario, file);
        Simulation simulation(scenario, agents);
        Outcome outcome;
        while (simulation.GetFrames() < frames)
        {
            outcome.reward += simulation.Step() / static_cast<double>(frames);
            for (const auto& slice : simulation.GetState().slices)
            {
                outcome.rbs.push_back(slice.quota.Rb(DOWNLINK));
            }
        }
        if (!save.empty())
        {
            agents.front()->Save(save);
        }
        return outcome;
    }

    const std::string m_name = GetParam();
    const std::string m_file = RELEASE / (m_name + ".agent");
};

class ReleasedPolicy : public ReleasedAgent
{
};

TEST_P(ReleasedPolicy, AllocatesAsItDid)
{
    const auto outcome = Play(m_file, 40);
    const auto then = nlohmann::json::parse(std::ifstream(RELEASE / "allocations.json"));
    if (m_name == "factored")
    {
        // Its planner may improve. This is what it earned in that release.
        EXPECT_GE(outcome.reward, 0.29852);
        return;
    }
    EXPECT_EQ(outcome.rbs, then.at(m_name).get<std::vector<double>>());
}

INSTANTIATE_TEST_SUITE_P(Format1,
                         ReleasedPolicy,
                         testing::Values("static",
                                         "forecast",
                                         "q-learning",
                                         "dqn",
                                         "double-dqn",
                                         "recurrent",
                                         "actor-critic",
                                         "factored"),
                         ToTestName);

TEST_P(ReleasedAgent, GoesOnLearning)
{
    const Folder folder;
    // A policy gradient takes longest to change the likeliest action.
    Play(m_file, m_name == "actor-critic" ? 5000 : 300, folder / "later");
    EXPECT_NE(Play(folder / "later", 100).rbs, Play(m_file, 100).rbs);
}

INSTANTIATE_TEST_SUITE_P(Format1,
                         ReleasedAgent,
                         testing::Values("q-learning",
                                         "dqn",
                                         "double-dqn",
                                         "double-dqn-slot",
                                         "recurrent",
                                         "actor-critic",
                                         "factored",
                                         "factored-slot"),
                         ToTestName);

TEST(ReleasedFactored, KeepsThePricesThatItHadLearnt)
{
    // Frozen, an agent learns no prices, and one that knows none hands out the whole band.
    const auto scenario = LoadScenario("sla-bursty", {"Agent.Learn=false"});
    auto reserved = [&scenario](const std::string& file) {
        Simulation simulation(scenario, CreateAgents(scenario, file));
        double rbs = 0;
        while (simulation.GetFrames() < 500)
        {
            simulation.Step();
            for (const auto& slice : simulation.GetState().slices)
            {
                rbs += slice.quota.Rb(UPLINK) / 500.0;
            }
        }
        return rbs;
    };
    EXPECT_NEAR(reserved(""), 51, 1e-6);
    EXPECT_LT(reserved(RELEASE / "factored-slot.agent"), 8);
}

class ReleasedScenario : public testing::TestWithParam<std::string>
{
};

TEST_P(ReleasedScenario, Runs)
{
    // These stand in for the captures of tractor.toml, which are not the module's.
    std::string capture = "Time,Source,Destination,Length\n";
    for (int packet = 0; packet < 100; ++packet)
    {
        const std::string peer = "192.0.2." + std::to_string(packet);
        capture += std::to_string(0.01 * packet) +
                   (packet % 2 ? ",172.30.1.1," + peer : "," + peer + ",172.30.1.1") + ",200\n";
    }
    const Folder data;
    for (const std::string name :
         {"embb_11_18", "embb_04_10", "urllc_04_10", "urllc_05_18", "mmtc_11_18", "mmtc"})
    {
        data.Write(name + ".csv", capture);
    }
    const auto summary = RunAll(
        LoadScenario(RELEASE / "scenarios" / (GetParam() + ".toml"), {"Run.Frames=30"}, data.path));
    EXPECT_EQ(summary.frames, 30U);
    double usedRb = 0;
    for (const auto& slice : summary.slices)
    {
        usedRb += slice.sums.usedRb[DOWNLINK];
    }
    EXPECT_GT(usedRb, 0);
}

INSTANTIATE_TEST_SUITE_P(Release010,
                         ReleasedScenario,
                         testing::Values("default",
                                         "multi-cell",
                                         "nr-match",
                                         "sla-churn",
                                         "sla-transport",
                                         "thesis-3",
                                         "tractor"),
                         ToTestName);

} // namespace
} // namespace ns3::slicing
