// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_NETWORK_H
#define SLICING_NETWORK_H

#include "slicing-layers.h"

#include <optional>

namespace ns3::slicing::learn
{

/// A Network whose parameters are one array, so that Adam is one pass and a copy is one call.
class FlatNetwork final : public Network
{
  public:
    FlatNetwork(const Shape& shape, uint64_t seed);
    FlatNetwork(const FlatNetwork&) = delete;
    FlatNetwork& operator=(const FlatNetwork&) = delete;

    const float* Forward(const float* inputs, uint32_t rows) override;
    const float* ForwardChosen(const float* inputs, uint32_t rows, const uint32_t* chosen) override;
    void Backward(const float* slopes) override;
    void Step(double learningRate) override;
    float* GetParameters() override;
    std::size_t GetNParameters() const override;
    std::vector<Block> GetState() override;

    void CopyParameters(const FlatNetwork& other);

  private:
    struct Layer
    {
        Linear linear;
        Matrix input{nullptr, 0, 0};
        Floats output{};
        Floats inputSlopes{};
    };

    /// Runs all layers but the last, and sets that one's input.
    Layer& ForwardHidden(const float* inputs, uint32_t rows);

    Matrix m_inputs;
    const uint32_t* m_chosen{nullptr};
    std::optional<Lstm> m_lstm;
    std::vector<Layer> m_layers;
    Floats m_parameters;
    Floats m_gradient;
    Floats m_mean;
    Floats m_square;
    uint64_t m_steps{0};
};

} // namespace ns3::slicing::learn

#endif // SLICING_NETWORK_H
