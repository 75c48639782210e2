// SPDX-License-Identifier: GPL-2.0-only

#include "../base/slicing-vectorised.h"
#include "network/slicing-matrix.h"
#include "network/slicing-passes.h"
#include "slicing-learners.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>

namespace ns3::slicing::learn
{

namespace
{

class ReplayDqn final : public Dqn
{
  public:
    ReplayDqn(const DqnSizes& sizes, const NetworkFactory& make, uint64_t seed)
        : m_sizes(sizes),
          m_width(sizes.network.inputs),
          m_random(seed),
          m_online(make(sizes.network, m_random())),
          m_target(make(sizes.network, Random(seed)())),
          m_states(sizes.memory * m_width),
          m_nexts(sizes.memory * m_width),
          m_actions(sizes.memory),
          m_rewards(sizes.memory),
          m_nextValues(sizes.memory),
          m_batch(sizes.batch),
          m_inputs(sizes.batch * m_width),
          m_chosen(sizes.batch),
          m_slopes(sizes.batch)
    {
        ReplaceTarget();
    }

    Network& GetNetwork() override
    {
        return *m_online;
    }

    uint32_t Best(const float* state) override
    {
        m_online->SetMode(false, m_random.state);
        return ArgMax(m_online->Forward(state, 1), m_sizes.network.outputs, m_random);
    }

    double Learn(const Transition& transition, const DqnRates& rates) override
    {
        FlushDenormals flush;
        Store(transition);
        if (m_stored < m_sizes.batch)
        {
            return 0;
        }
        auto held = static_cast<uint32_t>(std::min<uint64_t>(m_stored, m_sizes.memory));
        std::generate(m_batch.begin(), m_batch.end(), [&] { return m_random.Below(held); });
        m_online->SetMode(false, Random(m_random.state, 1)());
        m_target->SetMode(false, Random(m_random.state, 2)());
        m_sizes.doubled ? ValueByOnlineChoice() : ValueByTargetMaximum();

        const uint32_t rows = m_sizes.batch;
        std::transform(m_batch.begin(), m_batch.end(), m_chosen.begin(), [&](uint32_t slot) {
            return m_actions[slot];
        });
        m_online->SetMode(true, Random(m_random.state, 3)());
        const float* values =
            m_online->ForwardChosen(Gather(m_states, m_batch), rows, m_chosen.data());
        double loss = 0;
        for (uint32_t row = 0; row < rows; ++row)
        {
            const uint32_t slot = m_batch[row];
            const double error =
                values[row] - (m_rewards[slot] + rates.discount * m_nextValues[slot]);
            loss += error * error / rows;
            m_slopes[row] = static_cast<float>(2 * error / rows);
        }
        m_online->Backward(m_slopes.data());
        m_online->Step(rates.learningRate);

        if (++m_updates % rates.targetPeriod == 0)
        {
            ReplaceTarget();
            std::fill(m_nextValues.begin(), m_nextValues.end(), UNKNOWN);
        }
        return loss;
    }

    std::vector<Block> GetState() override
    {
        auto blocks = m_online->GetState();
        const auto target = m_target->GetWeights();
        blocks.insert(blocks.end(), target.begin(), target.end());
        blocks.insert(blocks.end(),
                      {BlockOf(m_states),
                       BlockOf(m_nexts),
                       BlockOf(m_actions),
                       BlockOf(m_rewards),
                       BlockOf(m_nextValues),
                       {&m_stored, sizeof m_stored},
                       {&m_updates, sizeof m_updates},
                       {&m_random.state, sizeof m_random.state}});
        return blocks;
    }

  private:
    static constexpr float UNKNOWN = NAN;

    void ReplaceTarget()
    {
        const auto from = m_online->GetWeights();
        const auto to = m_target->GetWeights();
        auto sameSize = [](const Block& a, const Block& b) { return a.bytes == b.bytes; };
        if (!std::equal(from.begin(), from.end(), to.begin(), to.end(), sameSize))
        {
            throw std::invalid_argument("its online and target networks differ in size");
        }
        for (std::size_t i = 0; i < from.size(); ++i)
        {
            std::memmove(to[i].data, from[i].data, from[i].bytes);
        }
    }

    void Store(const Transition& transition)
    {
        const std::size_t slot = m_stored++ % m_sizes.memory;
        std::copy_n(transition.state, m_width, &m_states[slot * m_width]);
        std::copy_n(transition.next, m_width, &m_nexts[slot * m_width]);
        m_actions[slot] = transition.action;
        m_rewards[slot] = transition.reward;
        m_nextValues[slot] = UNKNOWN;
    }

    const float* Gather(const Floats& states, const std::vector<uint32_t>& slots)
    {
        for (std::size_t row = 0; row < slots.size(); ++row)
        {
            std::copy_n(&states[slots[row] * m_width], m_width, &m_inputs[row * m_width]);
        }
        return m_inputs.data();
    }

    /// A maximum holds until the target network is replaced, so most of a batch is known already.
    void ValueByTargetMaximum()
    {
        m_unknown.clear();
        std::copy_if(m_batch.begin(),
                     m_batch.end(),
                     std::back_inserter(m_unknown),
                     [&](uint32_t slot) { return std::isnan(m_nextValues[slot]); });
        if (m_unknown.empty())
        {
            return;
        }
        const float* values = m_target->Forward(Gather(m_nexts, m_unknown), m_unknown.size());
        for (uint32_t slot : m_unknown)
        {
            m_nextValues[slot] = values[ArgMax(values, m_sizes.network.outputs)];
            values += m_sizes.network.outputs;
        }
    }

    void ValueByOnlineChoice()
    {
        const float* nexts = Gather(m_nexts, m_batch);
        const float* values = m_online->Forward(nexts, m_sizes.batch);
        for (uint32_t& action : m_chosen)
        {
            action = ArgMax(values, m_sizes.network.outputs);
            values += m_sizes.network.outputs;
        }
        values = m_target->ForwardChosen(nexts, m_sizes.batch, m_chosen.data());
        for (uint32_t slot : m_batch)
        {
            m_nextValues[slot] = *values++;
        }
    }

    DqnSizes m_sizes;
    std::size_t m_width;
    Random m_random;
    std::unique_ptr<Network> m_online;
    std::unique_ptr<Network> m_target;
    uint64_t m_updates{0};

    // The replay memory, a ring of slots.
    uint64_t m_stored{0};
    Floats m_states;
    Floats m_nexts;
    std::vector<uint32_t> m_actions;
    Floats m_rewards;
    Floats m_nextValues;

    // Room for one update.
    std::vector<uint32_t> m_batch;
    std::vector<uint32_t> m_unknown;
    Floats m_inputs;
    std::vector<uint32_t> m_chosen;
    Floats m_slopes;
};

} // namespace

std::unique_ptr<Dqn>
MakeDqn(const DqnSizes& sizes, const NetworkFactory& make, uint64_t seed)
{
    return std::make_unique<ReplayDqn>(sizes, make, seed);
}

} // namespace ns3::slicing::learn
