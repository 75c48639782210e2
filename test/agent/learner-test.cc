// SPDX-License-Identifier: GPL-2.0-only

#include "agent-fixture.h"

#include "ns3/slicing-learners.h"
#include "ns3/slicing-plain-network.h"

#include <sys/resource.h>

#include <csignal>
#include <numeric>

namespace ns3::slicing
{

namespace
{

struct Kind
{
    const char* name;
    const char* type;
    Settings settings;
};

const Kind KINDS[]{
    {"QLearning",
     "QLearning",
     {{"EpsilonIncrease", "0.0005"}, {"LearningRate", "0.2"}, {"Discount", "0.1"}}},
    {"Dqn", "Dqn", {{"EpsilonIncrease", "0.0005"}, {"Layers", "16,16"}, {"MemorySize", "1500"}}},
    {"DoubleDqn", "DoubleDqn", {{"EpsilonIncrease", "0.0005"}, {"Layers", "16,16"}}},
    {"Recurrent",
     "DoubleDqn",
     {{"EpsilonIncrease", "0.0005"},
      {"Layers", "8,16"},
      {"Network", "Recurrent"},
      {"History", "2"}}},
    {"ActorCritic", "ActorCritic", {{"ActorLearningRate", "0.000512345678"}}},
};

class Learner : public testing::TestWithParam<Kind>
{
  protected:
    void SetUp() override
    {
        if (GetParam().name == std::string("Recurrent"))
        {
            SKIP_WITHOUT_TORCH();
        }
    }

    static Ptr<Agent> Fresh(int64_t stream = 100)
    {
        return MakeAgent(GetParam().type, GetParam().settings, stream);
    }

    /// Two slices that take turns in needing 2 of 3 RBs, so the best action depends on the state.
    FrameRun Alternating(Ptr<Agent> agent, int offset = 0) const
    {
        auto column = [&](const char* name) {
            return MakeLaw(
                "Trace",
                {{"File", m_turns.path}, {"Column", name}, {"Offset", std::to_string(offset)}});
        };
        FrameRun run(agent, {column("a"), column("b")}, 3, 1);
        run.controller->SetAttribute("CellId", StringValue(std::to_string(offset)));
        return run;
    }

    static void ExpectSolved(FrameRun& run)
    {
        run.Steps(4);
        for (int frame = 0; frame < 4; ++frame)
        {
            run.Step();
            EXPECT_FALSE(run.last->slices[0].report.Missed(&SlaStatus::rateMissed));
            EXPECT_FALSE(run.last->slices[1].report.Missed(&SlaStatus::rateMissed));
        }
    }

    TextFile m_turns{"a,b\n2,1\n1,2\n"};
    Scratch m_scratch;
};

TEST_P(Learner, SolvesASmallProblemOnEverySeed)
{
    for (int seed = 0; seed < 5; ++seed)
    {
        auto agent = Fresh(100 + seed);
        auto run = Alternating(agent);
        run.Steps(3000);
        agent->SetAttribute("Learn", StringValue("false"));
        ExpectSolved(run);
    }
}

TEST_P(Learner, KeepsTheHistoryOfEachCellApart)
{
    auto agent = Fresh();
    std::array runs{Alternating(agent, 0), Alternating(agent, 1)};
    for (int frame = 0; frame < 1500; ++frame)
    {
        runs[0].controller->BeginFrame();
        runs[1].Step();
        runs[0].controller->EndFrame();
    }
    agent->SetAttribute("Learn", StringValue("false"));
    ExpectSolved(runs[0]);
    ExpectSolved(runs[1]);
}

TEST_P(Learner, GoesOnAlikeWhenLoadedWithoutItsAttributes)
{
    for (int half : {0, 450})
    {
        FrameRun whole(Fresh(), ThesisLaws(2));
        FrameRun resumed(Fresh(), ThesisLaws(2));
        ASSERT_EQ(whole.Steps(half), resumed.Steps(half));
        resumed.controller->GetAgent()->Save(m_scratch.file);
        auto loaded = MakeAgent(GetParam().type, {}, 7);
        loaded->Load(m_scratch.file);
        loaded->AssignStreams(8);
        resumed.controller->SetAgent(loaded);
        EXPECT_EQ(whole.Steps(400), resumed.Steps(400));
    }
}

TEST_P(Learner, NeitherLearnsNorExploresWhenFrozen)
{
    auto agent = Fresh();
    Alternating(agent).Steps(300);
    agent->Save(m_scratch.file);
    auto frozen = MakeAgent(GetParam().type, {{"Learn", "false"}});
    frozen->Load(m_scratch.file);
    auto actions = Alternating(frozen).Steps(2000);
    for (std::size_t frame = 6; frame < actions.size(); ++frame)
    {
        ASSERT_EQ(actions[frame], actions[frame - 2]);
    }
}

TEST_P(Learner, RefusesOtherSlices)
{
    auto agent = Fresh();
    FrameRun run(agent, ThesisLaws(1));
    run.Steps(2);
    agent->Save(m_scratch.file);
    run.controller->Leave(1);
    EXPECT_THAT([&] { run.Step(); },
                FailsWith("in frame 2 cell 0 has 40 RBs with slices 'a' (MinRb 8) 'c'"));

    auto loaded = MakeAgent(GetParam().type);
    loaded->Load(m_scratch.file);
    EXPECT_THAT([&] { FrameRun(loaded, ThesisLaws(1), 51).controller->Validate(); },
                FailsWith(m_scratch.file + ", is made for 40 RBs"));

    FrameRun late(Fresh(), ThesisLaws(1));
    late.slices[2]->start = Seconds(1);
    EXPECT_THAT([&] { late.controller->Validate(); }, FailsWith("fixed set of slices"));
}

INSTANTIATE_TEST_SUITE_P(Agent, Learner, testing::ValuesIn(KINDS), [](const auto& info) {
    return info.param.name;
});

void
Record(std::vector<double>* values, double /* before */, double now)
{
    values->push_back(now);
}

TEST(QLearningAgent, UpdatesAsWorkedOutByHand)
{
    // One action with reward 0.4. The first frame leaves the blank state, and the rest stay in one:
    // Q = 0, 0.2, 0.38, so that the errors 0.4 + 0.8 Q - Q are 0.4, 0.36 and 0.324.
    auto agent = MakeAgent("QLearning", {{"LearningRate", "0.5"}});
    std::vector<double> losses;
    std::vector<double> epsilons;
    agent->TraceConnectWithoutContext("Loss", MakeBoundCallback(&Record, &losses));
    agent->TraceConnectWithoutContext("Epsilon", MakeBoundCallback(&Record, &epsilons));
    FrameRun(agent, ConstantLaws({40}), 40, 40).Steps(4);
    EXPECT_THAT(losses,
                testing::Pointwise(testing::DoubleNear(1e-6), {0.16, 0.36 * 0.36, 0.324 * 0.324}));
    EXPECT_THAT(epsilons, testing::Pointwise(testing::DoubleNear(1e-12), {1e-4, 2e-4, 3e-4}));
}

TEST(QLearningAgent, RefusesMinimumsThatTheUplinkCannotHold)
{
    CellState state = FrameRun(nullptr, ThesisLaws(1)).controller->Prepare();
    state.capacity.rb[UPLINK] = 20;
    EXPECT_THAT([&] { MakeAgent("QLearning")->Validate(state); }, FailsWith("24 RBs of 20"));
}

TEST(DqnAgent, StopsWhenItDiverges)
{
    EXPECT_THAT(
        [] {
            FrameRun(MakeAgent("Dqn", {{"LearningRate", "1000"}}), ThesisLaws(2)).Steps(500);
        },
        FailsWith("has diverged"));
}

TEST(DqnAgent, KeepsItsSizesOnceItHasDecided)
{
    const auto agent = MakeAgent("Dqn", {});
    FrameRun(agent, ThesisLaws(1)).Step();
    EXPECT_THAT([&] { agent->SetAttribute("Layers", StringValue("8")); },
                FailsWith("can no longer change"));
    agent->SetAttribute("LearningRate", StringValue("0.001"));
}

TEST(DqnAgent, RefusesBadSizes)
{
    auto validate = [](const Given& setting) {
        return [setting] {
            FrameRun(MakeAgent("Dqn", {setting}), ThesisLaws(1)).controller->Validate();
        };
    };
    EXPECT_THAT(validate({"Layers", "75,-1"}), FailsWith("Layers is '75,-1'"));
    EXPECT_THAT(validate({"Layers", ""}), FailsWith("Layers is ''"));
    EXPECT_THAT(validate({"MemorySize", "8"}), FailsWith("above its MemorySize"));
}

TEST(Checkpoint, RestoresTheBaselines)
{
    Scratch scratch;
    for (const char* type : {"Random", "Forecast"})
    {
        FrameRun whole(MakeAgent(type), ThesisLaws(2));
        FrameRun resumed(MakeAgent(type), ThesisLaws(2));
        ASSERT_EQ(whole.Steps(50), resumed.Steps(50));
        resumed.controller->GetAgent()->Save(scratch.file);
        resumed.controller->SetAgent(MakeAgent(type, {}, 7));
        resumed.controller->GetAgent()->Load(scratch.file);
        EXPECT_EQ(whole.Steps(200), resumed.Steps(200));
    }
}

TEST(Checkpoint, IsRefusedByNameIfDamagedOrMismatched)
{
    Scratch scratch;
    auto load =
        [](const std::string& file, const char* type = "QLearning", const Settings& settings = {}) {
            return [=] { MakeAgent(type, settings)->Load(file); };
        };
    EXPECT_THAT(load(scratch.file), FailsWith(scratch.file + ": No such file"));
    MakeAgent("QLearning", {{"ActionStep", "2"}})->Save(scratch.file);
    EXPECT_THAT(load(scratch.file, "Static"),
                FailsWith(scratch.file + ": it holds a ns3::slicing::QLearningAgent"));
    EXPECT_THAT(load(scratch.file, "QLearning", {{"ActionStep", "4"}}),
                FailsWith("ActionStep = 2, not 4"));

    std::ifstream in(scratch.file, std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(in), {});
    for (std::size_t at = 0; at < bytes.size(); ++at)
    {
        std::string flipped = bytes;
        flipped[at] ^= 1;
        for (const auto& damaged : {flipped, bytes.substr(0, at)})
        {
            TextFile file(damaged);
            ASSERT_THAT(load(file.path), FailsWith("cannot load " + file.path));
        }
    }
}

TEST(Checkpoint, SurvivesASaveThatRunsOutOfRoom)
{
    Scratch scratch;
    auto agent = MakeAgent("QLearning");
    agent->Save(scratch.file);
    const auto size = std::filesystem::file_size(scratch.file);
    FrameRun(agent, ThesisLaws(2)).Steps(100);

    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit small{size, before.rlim_max};
    auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    EXPECT_THAT([&] { agent->Save(scratch.file); }, FailsWith("cannot write"));
    setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);

    EXPECT_EQ(std::filesystem::file_size(scratch.file), size);
    EXPECT_NO_THROW(agent->Load(scratch.file));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.folder), {}), 1);
}

TEST(PlainNetwork, AddsItsTermsFirstToLastAtAnySize)
{
    // That order is what gives the same bits at every width of vector.
    Random random(1);
    for (const auto [inputs, outputs] : {std::array{1U, 1U}, {13U, 16U}, {48U, 7U}, {75U, 43U}})
    {
        auto network = learn::MakePlainNetwork({inputs, {}, outputs}, 1);
        const float* weights = network->GetParameters();
        for (const uint32_t rows : {1, 15, 32})
        {
            std::vector<float> x(rows * inputs);
            std::generate(x.begin(), x.end(), [&] { return random.Uniform(); });
            const float* y = network->Forward(x.data(), rows);
            for (uint32_t i = 0; i < rows * outputs; ++i)
            {
                float sum = 0;
                for (uint32_t k = 0; k < inputs; ++k)
                {
                    const volatile float term =
                        x[i / outputs * inputs + k] * weights[i % outputs * inputs + k];
                    sum += term;
                }
                ASSERT_EQ(y[i], weights[inputs * outputs + i % outputs] + sum);
            }
        }
    }
}

TEST(DoubleDqn, OverestimatesLessThanDqn)
{
    // Every reward is noise around 0, so every true value is 0 and a maximum over them is biased.
    constexpr uint32_t STATES = 8;
    constexpr uint32_t ACTIONS = 16;
    auto bias = [](bool doubled, uint64_t seed) {
        auto dqn = learn::MakeDqn({{STATES, {16}, ACTIONS}, 200, 16, doubled},
                                  learn::MakePlainNetwork,
                                  seed);
        std::array<float, STATES * STATES> states{};
        for (uint32_t s = 0; s < STATES; ++s)
        {
            states[s * STATES + s] = 1;
        }
        Random random(seed);
        for (int step = 0; step < 6000; ++step)
        {
            dqn->Learn({&states[random.Below(STATES) * STATES],
                        random.Below(ACTIONS),
                        static_cast<float>(2 * random.Uniform() - 1),
                        &states[random.Below(STATES) * STATES]},
                       {0.8, 0.01, 300});
        }
        const float* values = dqn->GetNetwork().Forward(states.data(), STATES);
        return std::accumulate(values, values + STATES * ACTIONS, 0.0) / (STATES * ACTIONS);
    };
    for (uint64_t seed = 1; seed <= 5; ++seed)
    {
        EXPECT_LT(std::abs(bias(true, seed)), bias(false, seed));
    }
}

} // namespace

} // namespace ns3::slicing
