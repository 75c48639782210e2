// SPDX-License-Identifier: GPL-2.0-only

#include "agent-fixture.h"

#include "ns3/slicing-actor-critic-agent.h"
#include "ns3/slicing-dqn-agent.h"
#include "ns3/slicing-observation.h"
#include "ns3/slicing-plain-network.h"
#include "ns3/slicing-torch-module.h"

#include <caffe2/serialize/inline_container.h>
#include <torch/csrc/jit/api/module.h>
#include <torch/nn/modules/activation.h>
#include <torch/nn/modules/batchnorm.h>
#include <torch/nn/modules/container/functional.h>
#include <torch/nn/modules/container/sequential.h>
#include <torch/nn/modules/dropout.h>
#include <torch/nn/modules/linear.h>
#include <torch/optim/adam.h>

namespace ns3::slicing
{

namespace
{

using torch::Tensor;
namespace nn = torch::nn;

/// The same network in plain autograd, with LibTorch's Adam.
struct Reference
{
    Reference(const learn::Shape& shape, learn::Network& network, double rate)
        : shape(shape),
          flat(Copy(network).requires_grad_()),
          adam(std::vector{flat}, torch::optim::AdamOptions(rate))
    {
    }

    static Tensor Copy(learn::Network& network)
    {
        return torch::from_blob(network.GetParameters(),
                                {static_cast<int64_t>(network.GetNParameters())})
            .clone();
    }

    Tensor Forward(Tensor x, const Tensor& parameters) const
    {
        int64_t used = 0;
        auto take = [&](int64_t rows, int64_t columns) {
            used += rows * columns;
            return parameters.slice(0, used - rows * columns, used).view({rows, columns});
        };
        auto linear = [&](int64_t outputs) {
            Tensor weights = take(outputs, x.size(1));
            return at::linear(x, weights, take(1, outputs)[0]);
        };
        for (int64_t units : shape.hidden)
        {
            if (used > 0 || shape.steps == 0)
            {
                x = linear(units).relu();
                continue;
            }
            Tensor weights = take(4 * units, shape.inputs / shape.steps);
            Tensor bias = take(1, 4 * units)[0];
            Tensor recurrent = take(4 * units, units);
            Tensor output = torch::zeros({x.size(0), units});
            Tensor cell = output;
            for (const Tensor& part : x.chunk(shape.steps, 1))
            {
                std::tie(output, cell) = at::lstm_cell(part,
                                                       {output, cell},
                                                       weights,
                                                       recurrent,
                                                       bias,
                                                       torch::zeros_like(bias));
            }
            x = output;
        }
        return linear(shape.outputs);
    }

    void Step(const Tensor& loss)
    {
        adam.zero_grad();
        loss.backward();
        adam.step();
    }

    double DistanceTo(learn::Network& network) const
    {
        return (flat - Copy(network)).abs().max().item<double>();
    }

    learn::Shape shape;
    Tensor flat;
    torch::optim::Adam adam;
};

constexpr double RATE = 0.01;
constexpr double ROUNDING = 2e-5; //!< a five-hundredth of one step

Tensor
Draw(Random& random, int64_t rows, int64_t columns)
{
    Tensor values = torch::empty({rows, columns});
    std::generate_n(values.data_ptr<float>(), values.numel(), [&] {
        return 2 * random.Uniform() - 1;
    });
    return values;
}

void
ExpectAgreement(const learn::Shape& shape, std::unique_ptr<learn::Network> network)
{
    Reference reference(shape, *network, RATE);
    Random random(2);
    for (uint32_t rows : {7, 1, 40, 2, 7})
    {
        Tensor x = Draw(random, rows, shape.inputs);
        Tensor slopes = Draw(random, rows, shape.outputs);
        Tensor expected = reference.Forward(x, reference.flat);
        const float* outputs = network->Forward(x.data_ptr<float>(), rows);
        for (int64_t i = 0; i < expected.numel(); ++i)
        {
            ASSERT_NEAR(outputs[i], expected.data_ptr<float>()[i], ROUNDING);
        }
        network->Backward(slopes.data_ptr<float>());
        network->Step(RATE);
        reference.Step((expected * slopes).sum());
        ASSERT_LT(reference.DistanceTo(*network), ROUNDING);
    }
}

std::unique_ptr<learn::Network>
MakeByLibrary(const learn::Shape& shape, uint64_t seed)
{
    return GetLearnLibrary().MakeNetwork(shape, seed);
}

nn::Sequential
MakeDenseModule(const learn::Shape& shape)
{
    nn::Sequential module;
    int64_t inputs = shape.inputs;
    for (int64_t units : shape.hidden)
    {
        module->push_back(nn::Linear(std::exchange(inputs, units), units));
        module->push_back(nn::ReLU());
    }
    module->push_back(nn::Linear(inputs, shape.outputs));
    return module;
}

TEST(Autograd, AgreesWithNetworksOnBatchesOfAnySize)
{
    for (const learn::Shape& shape :
         {learn::Shape{12, {20, 17}, 5}, {12, {9, 17}, 5, 4}, {12, {9}, 1, 3}, {1, {}, 1}})
    {
        ExpectAgreement(shape, MakeByLibrary(shape, 1));
        if (shape.steps == 0)
        {
            ExpectAgreement(shape, learn::MakePlainNetwork(shape, 1));
            ExpectAgreement(shape, learn::FromModule(&MakeDenseModule)(shape, 1));
        }
    }
}

TEST(Autograd, AgreesWithDqnAndDoubleDqn)
{
    constexpr uint32_t MEMORY = 10;
    constexpr uint32_t BATCH = 6;
    constexpr uint32_t PERIOD = 12;
    constexpr uint64_t SEED = 3;
    for (auto [doubled, steps] : {std::pair{false, 0U}, {true, 0U}, {true, 2U}})
    {
        const learn::Shape shape{6, {20, 17}, 37, steps};
        auto dqn = learn::MakeDqn({shape, MEMORY, BATCH, doubled},
                                  steps > 0 ? MakeByLibrary : learn::MakePlainNetwork,
                                  SEED);
        Reference online(shape, dqn->GetNetwork(), RATE);
        Tensor target = online.flat.detach().clone();
        // The learner's generator seeds its network, and then draws its batches.
        Random batches(SEED);
        batches();

        Random random(4);
        Tensor states = torch::empty({MEMORY, 6});
        Tensor nexts = torch::empty({MEMORY, 6});
        Tensor rewards = torch::empty({MEMORY, 1});
        Tensor actions = torch::empty({MEMORY, 1}, torch::kLong);
        for (uint32_t stored = 1, updates = 0; stored <= 40; ++stored)
        {
            const int64_t slot = (stored - 1) % MEMORY;
            const uint32_t action = random.Below(shape.outputs);
            const auto reward = static_cast<float>(-random.Uniform());
            states[slot] = Draw(random, 1, 6)[0];
            nexts[slot] = Draw(random, 1, 6)[0];
            rewards[slot] = reward;
            actions[slot] = int64_t{action};
            double loss = dqn->Learn(
                {states[slot].data_ptr<float>(), action, reward, nexts[slot].data_ptr<float>()},
                {0.8, RATE, PERIOD});
            if (stored < BATCH)
            {
                continue;
            }
            Tensor batch = torch::empty({BATCH}, torch::kLong);
            std::generate_n(batch.data_ptr<int64_t>(), BATCH, [&] {
                return batches.Below(std::min(stored, MEMORY));
            });
            Tensor next = nexts.index_select(0, batch);
            Tensor best = online.Forward(next, doubled ? online.flat : target).argmax(1, true);
            Tensor expected =
                at::mse_loss(online.Forward(states.index_select(0, batch), online.flat)
                                 .gather(1, actions.index_select(0, batch)),
                             rewards.index_select(0, batch) +
                                 0.8 * online.Forward(next, target).gather(1, best));
            online.Step(expected);
            ASSERT_NEAR(loss, expected.item<double>(), ROUNDING);
            ASSERT_LT(online.DistanceTo(dqn->GetNetwork()), ROUNDING);
            if (++updates % PERIOD == 0)
            {
                target = online.flat.detach().clone();
            }
        }
    }
}

void
ExpectActorCriticAgreement(const learn::NetworkFactory& make)
{
    const learn::Shape actorShape{6, {20, 17}, 37};
    const learn::Shape criticShape{6, {20}, 1};
    auto learner = learn::MakeActorCritic(actorShape, make, criticShape, make, 5);
    Reference actor(actorShape, learner->GetActor(), RATE / 2);
    Reference critic(criticShape, learner->GetCritic(), RATE);
    Random random(6);
    for (int step = 0; step < 20; ++step)
    {
        Tensor state = Draw(random, 1, 6);
        Tensor next = Draw(random, 1, 6);
        const uint32_t action = learner->Act(state.data_ptr<float>(), false);
        const auto reward = static_cast<float>(random.Uniform());
        learner->Learn({state.data_ptr<float>(), action, reward, next.data_ptr<float>()},
                       {0.1, RATE / 2, RATE});

        Tensor error = (reward + 0.1 * critic.Forward(next, critic.flat).detach() -
                        critic.Forward(state, critic.flat))
                           .sum();
        actor.Step(-error.detach() * actor.Forward(state, actor.flat).log_softmax(1)[0][action]);
        critic.Step(error.square());
        ASSERT_LT(actor.DistanceTo(learner->GetActor()), ROUNDING);
        ASSERT_LT(critic.DistanceTo(learner->GetCritic()), ROUNDING);
    }
}

TEST(Autograd, AgreesWithActorCritic)
{
    ExpectActorCriticAgreement(learn::MakePlainNetwork);
    ExpectActorCriticAgreement(learn::FromModule(&MakeDenseModule));
}

class OwnModule : public testing::Test
{
  protected:
    template <typename Make>
    static Ptr<DqnAgent> Dqn(Make make, int64_t stream = 100)
    {
        auto agent = DynamicCast<DqnAgent>(MakeAgent("DoubleDqn",
                                                     {{"EpsilonStart", "0.8"},
                                                      {"BatchSize", "8"},
                                                      {"TargetPeriod", "25"},
                                                      {"ActionStep", "4"}},
                                                     stream));
        agent->SetNetwork(learn::FromModule(make));
        return agent;
    }

    /// With buffers, and with random numbers in each training pass.
    static nn::Sequential MakeNormalised(const learn::Shape& shape)
    {
        return nn::Sequential(nn::Linear(shape.inputs, 8),
                              nn::BatchNorm1d(8),
                              nn::Dropout(0.3),
                              nn::Linear(8, shape.outputs));
    }

    static Ptr<Agent> ActorCritic(int64_t stream)
    {
        const auto factory = learn::FromModule([](const learn::Shape& shape) {
            return nn::Sequential(nn::Linear(shape.inputs, 8),
                                  nn::Dropout(0.3),
                                  nn::Linear(8, shape.outputs));
        });
        auto agent = DynamicCast<ActorCriticAgent>(MakeAgent("ActorCritic", {}, stream));
        agent->SetActor(factory);
        agent->SetCritic(factory);
        return agent;
    }

    /// \return a run of a dense module whose output goes through `last`
    static auto EndingIn(std::function<Tensor(Tensor)> last)
    {
        return [last] {
            auto make = [last](const learn::Shape& shape) {
                return nn::Sequential(nn::Linear(shape.inputs, shape.outputs),
                                      nn::Functional(last));
            };
            FrameRun(Dqn(make), ThesisLaws(1)).Steps(10);
        };
    }

    static auto Running(std::function<nn::Sequential(const learn::Shape&)> make)
    {
        return [make] { FrameRun(Dqn(make), ThesisLaws(1)).Steps(10); };
    }

    Scratch m_scratch;
};

TEST_F(OwnModule, FollowsItsStreamAndGoesOnAlikeWhenLoaded)
{
    const std::function<Ptr<Agent>(int64_t)> kinds[]{
        [](int64_t stream) { return Dqn(&MakeNormalised, stream); },
        &ActorCritic};
    for (const auto& make : kinds)
    {
        FrameRun whole(make(100), ThesisLaws(2));
        const auto first = whole.Steps(60);
        // Whatever else draws from LibTorch's generator has no effect.
        torch::rand({1});
        FrameRun resumed(make(100), ThesisLaws(2));
        ASSERT_EQ(resumed.Steps(60), first);
        EXPECT_NE(FrameRun(make(101), ThesisLaws(2)).Steps(60), first);

        resumed.controller->GetAgent()->Save(m_scratch.file);
        resumed.controller->SetAgent(make(7));
        resumed.controller->GetAgent()->Load(m_scratch.file);
        EXPECT_EQ(whole.Steps(100), resumed.Steps(100));
    }
}

TEST_F(OwnModule, LeavesLibTorchsGeneratorAlone)
{
    const auto& generator = at::detail::getDefaultCPUGenerator();
    const Tensor before = generator.get_state();
    FrameRun(Dqn(&MakeNormalised), ThesisLaws(2)).Steps(20);
    EXPECT_TRUE(generator.get_state().equal(before));
}

TEST_F(OwnModule, HandsItsBuffersToTheTargetAndChangesThemOnlyInUpdates)
{
    std::vector<nn::Sequential> made;
    FrameRun run(
        Dqn([&](const learn::Shape& shape) { return made.emplace_back(MakeNormalised(shape)); }),
        ThesisLaws(2));
    // The 8th frame brings the first update, so these bring 30, and the 25th replaces the target.
    run.Steps(37);
    ASSERT_EQ(made.size(), 2U);
    EXPECT_EQ(made[0]->named_buffers()["1.num_batches_tracked"].item<int64_t>(), 30);
    EXPECT_EQ(made[1]->named_buffers()["1.num_batches_tracked"].item<int64_t>(), 25);
}

TEST_F(OwnModule, KeepsFrozenParameters)
{
    nn::Sequential module = MakeDenseModule({3, {4}, 2});
    const auto parameters = module->parameters();
    parameters[0].requires_grad_(false);
    auto network = learn::FromModule([&](const learn::Shape&) { return module; })({3, {}, 2}, 1);
    const Tensor frozen = parameters[0].clone();
    const Tensor bias = parameters[3].clone();
    const std::array<float, 3> ones{1, 1, 1};
    network->Forward(ones.data(), 1);
    network->Backward(ones.data());
    network->Step(RATE);
    EXPECT_TRUE(parameters[0].equal(frozen));
    // Adam's first step is the learning rate, against the slope.
    EXPECT_LT((parameters[3] - (bias - RATE)).abs().max().item<double>(), ROUNDING);
}

TEST_F(OwnModule, IsRefusedWithTheCause)
{
    EXPECT_THAT(EndingIn([](Tensor y) { return y.narrow(1, 0, 3); }),
                FailsWith("DoubleDqnAgent cannot be made: its module turns inputs of shape [2, 12] "
                          "into [2, 3], but must give [2, 35]"));
    EXPECT_THAT(EndingIn([](Tensor y) { return y.to(torch::kDouble); }), FailsWith("not floats"));
    EXPECT_THAT(EndingIn([](Tensor) { return Tensor(); }), FailsWith("returns no tensor"));
    EXPECT_THAT(EndingIn([](Tensor y) { return y.detach(); }),
                FailsWith("cannot learn: its module has an output that no gradient"));
    EXPECT_THAT(EndingIn([](Tensor y) {
                    return y.view({2, -1});
                }),
                FailsWith("cannot act: its module"));
    EXPECT_THAT(EndingIn([](Tensor y) { return y.exp().mul_(2); }), FailsWith("fails in backward"));
    EXPECT_THAT(EndingIn([](Tensor y) { return y * NAN; }), FailsWith("has diverged"));

    EXPECT_THAT(Running([](const auto&) {
                    return MakeDenseModule({5, {}, 35});
                }),
                FailsWith("fails in forward"));
    EXPECT_THAT(Running([](const auto&) { return nn::Sequential(nullptr); }), FailsWith("is null"));
    EXPECT_THAT(Running([](const auto&) { return nn::Sequential(nn::ReLU()); }),
                FailsWith("no parameter to learn"));
    EXPECT_THAT(Running([one = MakeDenseModule({12, {}, 35})](const auto&) { return one; }),
                FailsWith("make a new module at each call"));
    uint32_t units = 4;
    EXPECT_THAT(Running([&units](const auto&) {
                    return MakeDenseModule({12, {++units}, 35});
                }),
                FailsWith("differ in size"));
}

TEST_F(OwnModule, LoadsOnlyWhatWasSavedWithIt)
{
    auto agent = Dqn(&MakeNormalised);
    FrameRun(agent, ThesisLaws(1)).Step();
    agent->Save(m_scratch.file);
    EXPECT_THAT([&] { MakeAgent("DoubleDqn")->Load(m_scratch.file); },
                FailsWith("hand the agent that module before Load"));
    EXPECT_THAT([&] { Dqn(&MakeDenseModule)->Load(m_scratch.file); },
                FailsWith("not saved with this module, whose tensors are 0.weight[75, 12]"));
    EXPECT_THAT([&] { agent->SetNetwork(learn::FromModule(&MakeDenseModule)); },
                FailsWith("has made its networks"));
}

class TorchScript : public testing::Test
{
  protected:
    FrameRun RunOf(const std::string& expression) const
    {
        torch::jit::Module policy("policy");
        policy.define("def forward(self, x):\n    return " + expression + "\n");
        policy.save(m_scratch.file);
        return {MakeAgent("TorchScript", {{"File", m_scratch.file}}),
                ConstantLaws({2, 10, 6}),
                40,
                1};
    }

    Scratch m_scratch;
};

TEST_F(TorchScript, TakesShares)
{
    const auto& columns = GetObservationColumns();
    auto demand = std::find(columns.begin(), columns.end(), "dl_demand") - columns.begin();
    auto run = RunOf("x.view(3, -1)[:, " + std::to_string(demand) + "] / 2");
    EXPECT_EQ(run.Step(), Rbs({1, 1, 1}));
    // 20 d / (d + 10) is 3.3, 10 and 7.5.
    EXPECT_EQ(run.Step(), Rbs({3, 10, 8}));
}

TEST_F(TorchScript, TakesAJointActionFromATuple)
{
    EXPECT_EQ(RunOf("torch.tensor([968]), x").Step(), Rbs({38, 1, 1}));
}

TEST_F(TorchScript, KeepsTheStateOfEachCellApart)
{
    torch::jit::Module policy("policy");
    policy.register_attribute("calls", c10::IntType::get(), 0);
    policy.define("def forward(self, x):\n"
                  "    self.calls += 1\n"
                  "    return torch.tensor([self.calls / 40])\n");
    policy.save(m_scratch.file);
    auto agent = MakeAgent("TorchScript", {{"File", m_scratch.file}});
    std::array runs{FrameRun(agent, ConstantLaws({1}), 40, 1),
                    FrameRun(agent, ConstantLaws({1}), 40, 1)};
    runs[1].controller->SetAttribute("CellId", StringValue("1"));
    for (uint32_t calls = 1; calls <= 4; ++calls)
    {
        EXPECT_EQ(runs[0].Step(), Rbs{calls});
        EXPECT_EQ(runs[1].Step(), Rbs{calls});
    }
}

TEST_F(TorchScript, NamesWhatIsWrongBeforeTheRun)
{
    auto validate = [this](const char* expression) {
        return [this, expression] { RunOf(expression).controller->Validate(); };
    };
    EXPECT_THAT(validate("torch.tensor([969])"), FailsWith("no action 969"));
    EXPECT_THAT(validate("x[0, :2]"), FailsWith("has 2 shares"));
    EXPECT_THAT(validate("x.view(1000)"), FailsWith("the policy " + m_scratch.file));
    TextFile text("not a policy");
    EXPECT_THAT(
        [&] {
            FrameRun(MakeAgent("TorchScript", {{"File", text.path}}), ThesisLaws(1))
                .controller->Validate();
        },
        FailsWith("cannot load " + text.path + " as TorchScript"));
}

TEST_F(TorchScript, SaysWhatToDoWithAnExportedProgram)
{
    for (const char* member : {"serialized_exported_program.json", "archive_format"})
    {
        caffe2::serialize::PyTorchStreamWriter archive(m_scratch.file);
        archive.writeRecord(member, "pt2", 3);
        archive.writeEndOfFile();
        EXPECT_THAT(
            [&] {
                FrameRun(MakeAgent("TorchScript", {{"File", m_scratch.file}}), ThesisLaws(1))
                    .controller->Validate();
            },
            FailsWith("torch.export wrote it. In Python, save the model with torch.jit.save"));
    }
}

} // namespace

} // namespace ns3::slicing
