// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-plain-network.h"

#include "../base/slicing-vectorised.h"
#include "network/slicing-linear.h"
#include "network/slicing-passes.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace ns3::slicing::learn
{

namespace
{

/// Its parameters are one array, so that Adam is one pass.
class PlainNetwork final : public Network
{
  public:
    PlainNetwork(const Shape& shape, uint64_t seed)
    {
        std::vector<uint32_t> sizes = shape.hidden;
        sizes.push_back(shape.outputs);
        Random random(seed);
        uint32_t inputs = shape.inputs;
        for (uint32_t outputs : sizes)
        {
            m_layers.push_back({{inputs, outputs}, {nullptr, 0, inputs}});
            std::generate_n(
                std::back_inserter(m_parameters),
                m_layers.back().linear.GetNParameters(),
                [&] { return static_cast<float>((2 * random.Uniform() - 1) / std::sqrt(inputs)); });
            inputs = outputs;
        }
        m_gradient = m_mean = m_square = Floats(m_parameters.size());

        std::size_t offset = 0;
        for (auto& layer : m_layers)
        {
            layer.linear.weights = &m_parameters[offset];
            layer.linear.gradient = &m_gradient[offset];
            offset += layer.linear.GetNParameters();
        }
    }

    const float* Forward(const float* inputs, uint32_t rows) override
    {
        return ForwardChosen(inputs, rows, nullptr);
    }

    const float* ForwardChosen(const float* inputs, uint32_t rows, const uint32_t* chosen) override
    {
        FlushDenormals flush;
        m_chosen = chosen;
        for (Layer& layer : m_layers)
        {
            const bool isLast = &layer == &m_layers.back();
            layer.input.data = inputs;
            layer.input.rows = rows;
            float* output = Grow(layer.output, rows * layer.linear.outputs);
            isLast&& chosen ? layer.linear.ForwardChosen(layer.input, chosen, output)
                            : layer.linear.Forward(layer.input, output);
            if (!isLast)
            {
                Relu(output, rows * layer.linear.outputs);
            }
            inputs = output;
        }
        return inputs;
    }

    void Backward(const float* slopes) override
    {
        FlushDenormals flush;
        for (std::size_t i = m_layers.size(); i-- > 0;)
        {
            Layer& layer = m_layers[i];
            const std::size_t size = layer.input.rows * layer.linear.inputs;
            float* inputSlopes = Grow(layer.inputSlopes, size);
            if (m_chosen && i + 1 == m_layers.size())
            {
                layer.linear.BackwardChosen(layer.input, m_chosen, slopes, inputSlopes);
            }
            else
            {
                layer.linear.Backward(layer.input, slopes, i > 0 ? inputSlopes : nullptr);
            }
            if (i > 0)
            {
                ReluBackward(inputSlopes, layer.input.data, size);
            }
            slopes = inputSlopes;
        }
    }

    void Step(double learningRate) override
    {
        FlushDenormals flush;
        AdamPass(m_parameters.size(),
                 m_parameters.data(),
                 m_gradient.data(),
                 m_mean.data(),
                 m_square.data(),
                 learningRate,
                 ++m_steps);
    }

    float* GetParameters() override
    {
        return m_parameters.data();
    }

    std::size_t GetNParameters() const override
    {
        return m_parameters.size();
    }

    std::vector<Block> GetState() override
    {
        return {BlockOf(m_parameters),
                BlockOf(m_mean),
                BlockOf(m_square),
                {&m_steps, sizeof m_steps}};
    }

  private:
    struct Layer
    {
        Linear linear;
        Matrix input;
        Floats output{};
        Floats inputSlopes{};
    };

    const uint32_t* m_chosen{nullptr};
    std::vector<Layer> m_layers;
    Floats m_parameters;
    Floats m_gradient;
    Floats m_mean;
    Floats m_square;
    uint64_t m_steps{0};
};

} // namespace

std::unique_ptr<Network>
MakePlainNetwork(const Shape& shape, uint64_t seed)
{
    if (shape.steps > 0)
    {
        throw std::invalid_argument("the plain network is dense, and takes no steps");
    }
    return std::make_unique<PlainNetwork>(shape, seed);
}

} // namespace ns3::slicing::learn
