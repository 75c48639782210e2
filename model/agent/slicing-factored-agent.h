// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FACTORED_AGENT_H
#define SLICING_FACTORED_AGENT_H

#include "ns3/slicing-agent.h"
#include "ns3/traced-callback.h"

#include <memory>

namespace ns3::slicing
{

/**
 * Learns what each amount of resources is worth to a slice, with one network for all slices, and
 * packs the amounts exactly. It starts pretrained. Slices may be any number, and may come and go.
 * See doc/factored.md.
 */
class FactoredAgent : public Agent
{
  public:
    static TypeId GetTypeId();
    FactoredAgent();
    ~FactoredAgent() override;

    Allocation Decide(const CellState& state) override;
    void Observe(const CellState& state) override;
    void Validate(const CellState& state) override;

    /// \param values net of prices, for 0, 1, 2... RBs, up to where more add nothing
    using ValueCallback = void (*)(const CellState& state,
                                   SliceId slice,
                                   Direction direction,
                                   const std::vector<double>& values);
    using LossCallback = void (*)(double loss);

  private:
    struct Parts;

    void Serialize(Archive& archive) override;
    std::vector<std::string> GetShapingAttributes() const override;
    void MakePlanner(bool queues);

    std::string m_layers;
    double m_learningRate{};
    bool m_pretrained{};
    double m_valueLearningRate{};
    double m_missGuess{};
    double m_exploration{};
    std::unique_ptr<Parts> m_parts;
    TracedCallback<const CellState&, SliceId, Direction, const std::vector<double>&> m_valueTrace;
    TracedCallback<double> m_lossTrace;
};

} // namespace ns3::slicing

#endif // SLICING_FACTORED_AGENT_H
