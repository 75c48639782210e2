// SPDX-License-Identifier: GPL-2.0-only

// Double DQN trains a torch::nn module of one's own: a GRU with a dueling head. The agent is then
// saved, and a frozen copy of it runs on.

#include "ns3/boolean.h"
#include "ns3/command-line.h"
#include "ns3/double.h"
#include "ns3/object-factory.h"
#include "ns3/slicing-controller.h"
#include "ns3/slicing-dqn-agent.h"
#include "ns3/slicing-frame-cell.h"
#include "ns3/slicing-laws.h"
#include "ns3/slicing-torch-module.h"
#include "ns3/uinteger.h"

#include <torch/nn/modules/linear.h>
#include <torch/nn/modules/rnn.h>

using namespace ns3;
using namespace ns3::slicing;

/// Reads the frames in order, and values the state apart from each action (Wang et al., 2016).
struct DuelingGru : torch::nn::Module
{
    explicit DuelingGru(const learn::Shape& shape)
        : frames(shape.steps),
          gru(torch::nn::GRUOptions(shape.inputs / shape.steps, 16).batch_first(true)),
          value(16, 1),
          advantage(16, shape.outputs)
    {
        register_module("gru", gru);
        register_module("value", value);
        register_module("advantage", advantage);
    }

    torch::Tensor forward(torch::Tensor states)
    {
        torch::Tensor last = std::get<1>(gru(states.view({states.size(0), frames, -1})))[0];
        torch::Tensor advantages = advantage(last);
        return value(last) + advantages - advantages.mean(1, true);
    }

    int64_t frames;
    torch::nn::GRU gru;
    torch::nn::Linear value;
    torch::nn::Linear advantage;
};

namespace
{

Ptr<Agent>
CreateAgent()
{
    auto agent = CreateObject<DoubleDqnAgent>();
    agent->SetNetwork(learn::FromModule(
        [](const learn::Shape& shape) { return std::make_shared<DuelingGru>(shape); }));
    agent->SetAttribute("EpsilonIncrease", DoubleValue(0.001));
    agent->SetAttribute("ActionStep", UintegerValue(2));
    return agent;
}

/// Runs a cell of the frame model, whose slices need 12 and 24 of 40 RBs, and prints the outcome.
void
Run(Ptr<Agent> agent, uint32_t frames, const char* title)
{
    auto controller = CreateObjectWithAttributes<Controller>("TieProcessing", BooleanValue(true));
    controller->SetCell(CreateObjectWithAttributes<FrameCell>("ResourceBlocks", UintegerValue(40)));
    controller->SetAgent(agent);
    for (const auto& [name, demand] : {std::pair{"light", 12}, {"heavy", 24}})
    {
        auto slice = CreateObject<Slice>();
        slice->name = name;
        slice->minRb = 8;
        slice->demand = CreateObjectWithAttributes<ConstantLaw>("Value", DoubleValue(demand));
        controller->AddSlice(slice);
    }

    double reward = 0;
    uint32_t misses = 0;
    for (uint32_t frame = 0; frame < frames; ++frame)
    {
        controller->BeginFrame();
        const CellState& state = controller->EndFrame();
        reward += state.TotalReward() / frames;
        for (const auto& slice : state.slices)
        {
            misses += slice.report.Missed(&SlaStatus::rateMissed);
        }
    }
    std::cout << title << ": mean reward " << reward << ", a slice was short of RBs in "
              << 50 * misses / frames << "% of its frames\n";
}

} // namespace

int
main(int argc, char* argv[])
try
{
    uint32_t frames = 2000;
    std::string file = "own-network.agent";
    CommandLine cmd(__FILE__);
    cmd.AddValue("frames", "The frames to learn from", frames);
    cmd.AddValue("save", "The file to save the agent in", file);
    cmd.Parse(argc, argv);

    auto agent = CreateAgent();
    Run(agent, std::max(frames, 1U), "learning");
    agent->Save(file);

    auto frozen = CreateAgent();
    frozen->Load(file);
    frozen->SetAttribute("Learn", BooleanValue(false));
    Run(frozen, 1000, "loaded and frozen");
    return 0;
}

catch (const Error& error)
{
    std::cerr << error.what() << "\n";
    return 1;
}
