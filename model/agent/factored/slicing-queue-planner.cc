// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-queue-planner.h"

#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

/// So many steps of a link are learnt from together, beside some drawn from the replay memory.
constexpr std::size_t TRAJECTORY_STEPS = 16;
constexpr std::size_t REPLAYED = 3;
constexpr std::size_t MEMORY_SIZE = 128;

Surroundings
Survey(const OptionCell& cell, const std::vector<Need>& needs, std::size_t index)
{
    const OptionLink& link = cell.links[index];
    Surroundings around{};
    around.setsShares = cell.sets[PROCESSING] || cell.sets[BACKHAUL];
    around.isFree = link.isFree[link.direction];
    PerResource<double> shares{};
    for (std::size_t i = 0; i < needs.size(); ++i)
    {
        const OptionLink& other = cell.links[i];
        if (i != index && other.direction == link.direction)
        {
            around.othersDemand += needs[i].mean;
            around.othersPeak += other.history.GetPeak();
            around.othersUse += other.history.GetUse();
            around.othersQueues += needs[i].backlog / std::max(needs[i].bound, 1.F);
            around.othersLevel += std::max(other.level, other.least);
        }
        for (auto resource : {PROCESSING, BACKHAUL})
        {
            shares[resource] += other.perRb[resource] * needs[i].mean;
        }
    }
    around.shareDemand = static_cast<float>(std::max(shares[PROCESSING], shares[BACKHAUL]));
    return around;
}

} // namespace

QueuePlanner::QueuePlanner(uint64_t seed)
    : m_network(seed),
      m_random(seed, 1)
{
}

Allocation
QueuePlanner::Plan(const CellState& state, const GetModel& getModel, const Trace& trace)
{
    auto& [cell, framesLeft] = m_plans[state.cell];
    if (cell.Update(state, [this](Trajectory steps) { Keep(std::move(steps)); }) || framesLeft == 0)
    {
        EndStep(state, cell);
        BeginStep(state, getModel, cell);
        // What is known of a new slice changes fast, so its first steps are short.
        framesLeft = GetStepFrames(state);
        for (const auto& s : state.slices)
        {
            framesLeft = static_cast<uint32_t>(std::min<uint64_t>(framesLeft, s.age + 1));
        }
    }
    --framesLeft;
    for (const auto& link : cell.links)
    {
        if (state.capacity.rb[link.direction] > 0)
        {
            trace(link.slice, link.direction, link.values);
        }
    }
    return cell.Allocate(state);
}

void
QueuePlanner::EndStep(const CellState& state, OptionCell& cell)
{
    for (std::size_t i = 0; i < cell.links.size(); ++i)
    {
        OptionLink& link = cell.links[i];
        link.history.EndStep(state,
                             OptionCell::SliceOf(state, i),
                             link.direction,
                             link.steps.empty() ? nullptr : &link.steps.back());
    }
}

std::vector<std::vector<Candidate>>
QueuePlanner::Predict(const CellState& state, OptionCell& cell)
{
    std::vector<Need> needs;
    needs.reserve(cell.links.size());
    for (const auto& link : cell.links)
    {
        needs.push_back(link.history.GetNeed(link.least, link.most));
    }
    std::vector<std::vector<Candidate>> candidates(needs.size());
    for (std::size_t i = 0; i < needs.size(); ++i)
    {
        OptionLink& link = cell.links[i];
        if (link.history.IsActive())
        {
            link.steps.emplace_back().state = link.history.Describe(state,
                                                                    OptionCell::SliceOf(state, i),
                                                                    link.direction,
                                                                    needs[i],
                                                                    Survey(cell, needs, i));
            candidates[i] = ListCandidates(link, Explore(link));
        }
        for (const auto& candidate : candidates[i])
        {
            m_network.Ask(link.steps.back().state, candidate.option);
        }
    }
    auto answer = m_network.Predict().begin();
    for (auto& some : candidates)
    {
        for (auto& candidate : some)
        {
            candidate.predicted = *answer++;
        }
    }
    return candidates;
}

void
QueuePlanner::BeginStep(const CellState& state, const GetModel& getModel, OptionCell& cell)
{
    auto& links = cell.links;
    cell.FindNeeds(state);
    std::vector<RewardModel> models;
    models.reserve(links.size());
    for (std::size_t i = 0; i < links.size(); ++i)
    {
        models.push_back(getModel(*OptionCell::SliceOf(state, i).slice));
        for (auto resource : RESOURCES)
        {
            links[i].isFree[resource] = models[i].IsFree(resource);
        }
    }
    const auto candidates = Predict(state, cell);
    m_bids.resize(links.size());
    std::vector<std::vector<float>> options(links.size());
    for (std::size_t i = 0; i < links.size(); ++i)
    {
        options[i] = MakeBid(state.capacity, links[i], models[i], candidates[i], m_bids[i]);
    }
    SolveIterativeKnapsack(state, m_bids, m_packing);

    for (std::size_t i = 0; i < links.size(); ++i)
    {
        OptionLink& link = links[i];
        link.level = static_cast<float>(m_bids[i].level);
        link.option = options[i][m_bids[i].level];
        link.values.swap(m_bids[i].values);
        if (link.steps.empty())
        {
            // A new slice holds an equal part for one step, or until its demand shows.
            const bool isNew = OptionCell::SliceOf(state, i).age < GetStepFrames(state);
            link.level = isNew ? link.most / static_cast<float>(state.slices.size()) : 0;
            continue;
        }
        link.steps.back().option = link.option;
        if (link.steps.size() > TRAJECTORY_STEPS)
        {
            Keep(std::exchange(link.steps, {link.steps.back()}));
        }
    }
}

std::optional<float>
QueuePlanner::Explore(const OptionLink& /* link */)
{
    return std::nullopt;
}

void
QueuePlanner::Keep(Trajectory steps)
{
    if (m_learning)
    {
        m_memory.push_back(std::move(steps));
        ++m_unlearnt;
    }
}

void
QueuePlanner::Observe(const CellState& state, const Learning* learning)
{
    m_learning = learning != nullptr;
    // The links are those of other slices if the agent was loaded, or took over, in mid-frame.
    auto& links = m_plans[state.cell].cell.links;
    for (std::size_t i = 0; i < std::min(links.size(), state.slices.size() * DIRECTIONS.size());
         ++i)
    {
        if (const SliceState& slice = OptionCell::SliceOf(state, i); slice.id == links[i].slice)
        {
            links[i].history.Add(state, slice, links[i].direction, links[i].request);
        }
    }
    for (; learning && m_unlearnt > 0; --m_unlearnt)
    {
        std::vector<const Trajectory*> batch{&m_memory[m_memory.size() - m_unlearnt]};
        while (batch.size() <= REPLAYED)
        {
            batch.push_back(&m_memory[m_random.Below(static_cast<uint32_t>(m_memory.size()))]);
        }
        learning->takeLoss(m_network.Learn(batch, learning->rate));
    }
    while (m_unlearnt == 0 && m_memory.size() > MEMORY_SIZE)
    {
        m_memory.pop_front();
    }
}

void
QueuePlanner::CellPlan::Serialize(Archive& archive)
{
    archive(cell, framesLeft);
}

void
QueuePlanner::Serialize(Archive& archive)
{
    archive(m_network, m_plans, m_memory, m_unlearnt, m_random, m_learning);
}

} // namespace ns3::slicing::factored
