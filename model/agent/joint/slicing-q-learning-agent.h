// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_Q_LEARNING_AGENT_H
#define SLICING_Q_LEARNING_AGENT_H

#include "slicing-epsilon-agent.h"

#include <unordered_map>

namespace ns3::slicing
{

/// Tabular Q-learning on the last frame's demands. Only values that are not 0 are stored.
class QLearningAgent : public EpsilonGreedyAgent
{
  public:
    static TypeId GetTypeId();

  private:
    /// A short string lies within its node of the map, which spares a search a cache miss.
    using Key = std::u16string;

    /// The values of one state that are not 0, by rising action.
    struct Row
    {
        float Largest(uint32_t allActions) const;
        void Serialize(Archive& archive);

        std::vector<uint32_t> actions;
        std::vector<float> values;
    };

    uint32_t GetHistory() const override;
    float Feature(double demandRb, uint32_t band, std::size_t slices) const override;
    bool SeesBacklog() const override;
    void Build(uint32_t features) override;
    uint32_t Best(const float* state) override;
    double Update(const learn::Transition& transition) override;
    void Serialize(Archive& archive) override;
    std::vector<std::string> GetShapingAttributes() const override;

    const Key& KeyOf(const float* state);
    const Row& Find(const float* state);

    uint32_t m_stateStep{};
    Key m_key;
    std::unordered_map<Key, Row> m_rows;
};

} // namespace ns3::slicing

#endif // SLICING_Q_LEARNING_AGENT_H
