// SPDX-License-Identifier: GPL-2.0-only

#include "actor.h"

#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-queue-planner.h"
#include "ns3/slicing-reward-fit.h"
#include "ns3/slicing-simulation.h"
#include "ns3/slicing-vectorised.h"

#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

/// The probability that a step begins a spell of exploration is between these, cell by cell, over
/// the root of the number of slices.
constexpr double LEAST_EPSILON = 0.01;
constexpr double MOST_EPSILON = 0.2;
constexpr double LONGEST_SPELL = 40; //!< in steps

/// The shares of cells whose SLA is judged over few frames, and whose reports count no packets.
constexpr double SHORT_WINDOWS = 0.15;
constexpr double FLUID_REPORTS = 0.075; //!< and half of the former

/// The share of slices that get a bound of a few slots, whatever their traffic.
constexpr double TIGHT_BOUNDS = 0.06;

constexpr double MISS_GUESS = 2;

double
DrawLogUniform(Random& random, double least, double most)
{
    return least * std::pow(most / least, random.Uniform());
}

std::string
DrawTime(Random& random, double leastMs, double mostMs)
{
    return std::to_string(std::lround(DrawLogUniform(random, leastMs, mostMs))) + "ms";
}

/// Holds random options for spells of random length, and keeps all steps.
class ExploringPlanner : public QueuePlanner
{
  public:
    ExploringPlanner(Random random, ValueNetwork* network, std::size_t slices)
        : QueuePlanner(0),
          m_draws(random),
          m_blind(!network),
          m_epsilon(m_blind
                        ? 1
                        : DrawLogUniform(m_draws, LEAST_EPSILON, MOST_EPSILON) / std::sqrt(slices))
    {
        if (network)
        {
            learn::Network& from = network->GetNetwork();
            std::copy_n(from.GetParameters(),
                        from.GetNParameters(),
                        GetNetwork().GetNetwork().GetParameters());
        }
    }

    std::vector<Trajectory> kept;

  private:
    std::optional<float> Explore(const OptionLink& link) override
    {
        auto& [option, steps] = m_spells[{link.slice, link.direction}];
        if (steps == 0 && m_draws.Uniform() < m_epsilon)
        {
            const double bell = m_draws.Uniform() + m_draws.Uniform() - 1;
            const double drawn = m_blind ? (1 + bell) * LAST_OPTION / 2
                                 : m_draws.Uniform() < 0.7
                                     ? link.option + 3.5 * bell
                                     : m_draws.Uniform() * (LAST_OPTION + 2) - 1;
            option = static_cast<float>(std::clamp<double>(drawn, 0, LAST_OPTION));
            steps = static_cast<uint32_t>(DrawLogUniform(m_draws, 2, LONGEST_SPELL));
        }
        if (steps == 0)
        {
            return std::nullopt;
        }
        --steps;
        return option;
    }

    void Keep(Trajectory steps) override
    {
        kept.push_back(std::move(steps));
    }

    Random m_draws;
    bool m_blind;
    double m_epsilon;
    std::map<std::pair<SliceId, Direction>, std::pair<float, uint32_t>> m_spells;
};

/// \return the reports as another simulator might give them: RBs, bytes and the SLA's flags alone
CellState
HidePackets(CellState state)
{
    for (auto& s : state.slices)
    {
        s.report.ues = 0;
        for (LinkReport& link : s.report.link)
        {
            LinkReport fluid;
            fluid.demandRb = link.demandRb;
            fluid.usedRb = link.usedRb;
            fluid.backlogRb = link.backlogRb;
            fluid.offeredBytes = link.offeredBytes;
            fluid.servedBytes = link.servedBytes;
            fluid.satisfaction =
                link.backlogRb > 0 ? link.usedRb / (link.usedRb + link.backlogRb) : 1;
            fluid.sla.delayMissed = link.sla.delayMissed;
            fluid.sla.rateMissed = link.sla.rateMissed;
            fluid.sla.lossMissed = link.sla.lossMissed;
            link = fluid;
        }
    }
    return state;
}

class Actor : public Agent
{
  public:
    Actor(Random random, ValueNetwork* network, std::size_t slices, bool fluid)
        : planner(random, network, slices),
          m_fluid(fluid)
    {
    }

    Allocation Decide(const CellState& state) override
    {
        FlushDenormals flush;
        auto getModel = [this](const Slice& slice) { return m_fit.GetModel(slice, MISS_GUESS); };
        return planner.Plan(See(state), getModel, [](auto&&...) {});
    }

    void Observe(const CellState& state) override
    {
        FlushDenormals flush;
        const CellState& seen = See(state);
        planner.Observe(seen, nullptr);
        m_fit.Add(seen);
    }

    ExploringPlanner planner;

  private:
    const CellState& See(const CellState& state)
    {
        return m_fluid ? m_seen = HidePackets(state) : state;
    }

    RewardFit m_fit;
    bool m_fluid;
    CellState m_seen;
};

} // namespace

std::vector<Trajectory>
Act(uint64_t cell, uint64_t seed, ValueNetwork* network)
{
    Random random(seed, cell);
    std::vector<std::string> overrides;
    const bool shortWindow = random.Uniform() < SHORT_WINDOWS;
    if (shortWindow)
    {
        overrides.push_back("Cell.SlaWindow=" + DrawTime(random, 1, 200));
    }
    const std::string name = "random-" + std::to_string(cell);
    for (const auto& plan : LoadScenario(name).slices)
    {
        if (random.Uniform() < TIGHT_BOUNDS)
        {
            overrides.push_back("Slice." + plan.slice.Create<Slice>()->name +
                                ".DelayBound=" + DrawTime(random, 3, 30));
        }
    }
    const Scenario scenario = LoadScenario(name, overrides);
    const bool fluid = random.Uniform() < (shortWindow ? 0.5 : FLUID_REPORTS);
    const auto actor =
        CreateObject<Actor>(Random(random()), network, scenario.slices.size(), fluid);

    RngSeedManager::SetRun(seed);
    Simulation simulation(scenario, {actor});
    // Under a short window each frame is a step, and those cells must not outweigh the others.
    const uint64_t frames =
        std::min<uint64_t>(scenario.run->frames, shortWindow ? 600 : UINT64_MAX);
    while (simulation.GetFrames() < frames)
    {
        simulation.Step();
    }
    return std::move(actor->planner.kept);
}

} // namespace ns3::slicing::factored
