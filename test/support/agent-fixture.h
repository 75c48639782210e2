// SPDX-License-Identifier: GPL-2.0-only

#ifndef AGENT_FIXTURE_H
#define AGENT_FIXTURE_H

#include "traffic-fixture.h"

#include "ns3/slicing-controller.h"
#include "ns3/slicing-frame-cell.h"
#include "ns3/slicing-learning.h"
#define SKIP_WITHOUT_TORCH()                                                                       \
    if (!HasLearnLibrary())                                                                        \
    GTEST_SKIP() << "built without LibTorch"

namespace ns3::slicing
{

using Settings = std::vector<Given>;
using Rbs = std::vector<uint32_t>;

inline Ptr<Agent>
MakeAgent(const std::string& kind, const Settings& settings = {}, int64_t stream = 100)
{
    auto agent = Make<Agent>(kind + "Agent", settings);
    agent->AssignStreams(stream);
    return agent;
}

inline std::vector<Ptr<Law>>
ConstantLaws(const std::vector<int>& demands)
{
    std::vector<Ptr<Law>> laws;
    laws.reserve(demands.size());
    for (int demand : demands)
    {
        laws.push_back(Constant(demand));
    }
    return laws;
}

/// The demands of the thesis's Test 1 or 2.
inline std::vector<Ptr<Law>>
ThesisLaws(int test)
{
    auto gaussian = [] { return Make<Law>("GaussianLaw", {{"Mean", "14"}, {"StdDev", "0.5"}}); };
    if (test == 1)
    {
        return {gaussian(), gaussian(), gaussian()};
    }
    return {gaussian(),
            Make<Law>("UniformLaw", {{"Min", "10"}, {"Max", "12"}}),
            Make<Law>("PoissonLaw", {{"Mean", "17"}})};
}

/// A cell of the frame model with slices named a, b, c and so on, and processing tied.
struct FrameRun
{
    FrameRun(Ptr<Agent> agent,
             const std::vector<Ptr<Law>>& laws,
             uint32_t band = 40,
             uint32_t minRb = 8,
             int64_t stream = 0)
    {
        controller->SetCell(Make<Cell>("FrameCell", {{"ResourceBlocks", std::to_string(band)}}));
        controller->SetAgent(agent);
        for (const auto& law : laws)
        {
            stream += law->AssignStreams(stream);
            auto slice = CreateObject<Slice>();
            slice->name = std::string(1, static_cast<char>('a' + slices.size()));
            slice->minRb = minRb;
            slice->demand = law;
            controller->AddSlice(slices.emplace_back(slice));
        }
    }

    /// Runs a frame. \return its downlink quotas
    Rbs Step()
    {
        controller->BeginFrame();
        last = &controller->EndFrame();
        Rbs rbs;
        for (const auto& s : last->slices)
        {
            rbs.push_back(s.quota.Rb(DOWNLINK));
        }
        return rbs;
    }

    std::vector<Rbs> Steps(std::size_t frames)
    {
        std::vector<Rbs> all(frames);
        std::generate(all.begin(), all.end(), [this] { return Step(); });
        return all;
    }

    double MeanReward(int frames)
    {
        double sum = 0;
        for (int i = 0; i < frames; ++i)
        {
            Step();
            sum += last->TotalReward();
        }
        return sum / frames;
    }

    Ptr<Controller> controller{Make<Controller>("Controller", {{"TieProcessing", "true"}})};
    std::vector<Ptr<Slice>> slices;
    const CellState* last{nullptr};
};

/// A folder that is removed at the end of a test.
struct Scratch
{
    Scratch()
    {
        std::filesystem::create_directories(folder);
    }

    ~Scratch()
    {
        std::filesystem::remove_all(folder);
    }

    std::filesystem::path folder{testing::TempDir() + "slicing-agent-" + std::to_string(getpid())};
    std::string file{folder / "saved"};
};

} // namespace ns3::slicing

#endif // AGENT_FIXTURE_H
