// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-network.h"

#include "../../base/slicing-vectorised.h"
#include "slicing-passes.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing::learn
{

FlatNetwork::FlatNetwork(const Shape& shape, uint64_t seed)
    : m_inputs{nullptr, 0, shape.inputs}
{
    std::vector<uint32_t> sizes = shape.hidden;
    sizes.push_back(shape.outputs);
    if (shape.steps > 0)
    {
        m_lstm.emplace(shape.inputs, shape.steps, shape.hidden.at(0));
    }
    else
    {
        sizes.insert(sizes.begin(), shape.inputs);
    }

    Random random(seed);
    auto draw = [&](std::size_t count, double fanIn) {
        std::generate_n(std::back_inserter(m_parameters), count, [&] {
            return static_cast<float>((2 * random.Uniform() - 1) / std::sqrt(fanIn));
        });
    };
    draw(m_lstm ? m_lstm->GetNParameters() : 0, sizes[0]);
    std::size_t offset = m_parameters.size();
    for (std::size_t i = 0; i + 1 < sizes.size(); ++i)
    {
        m_layers.push_back({{sizes[i], sizes[i + 1]}});
        draw(m_layers.back().linear.GetNParameters(), sizes[i]);
    }
    m_gradient = m_mean = m_square = Floats(m_parameters.size());

    if (m_lstm)
    {
        m_lstm->Place(m_parameters.data(), m_gradient.data());
    }
    for (auto& layer : m_layers)
    {
        layer.linear.weights = &m_parameters[offset];
        layer.linear.gradient = &m_gradient[offset];
        offset += layer.linear.GetNParameters();
    }
}

FlatNetwork::Layer&
FlatNetwork::ForwardHidden(const float* inputs, uint32_t rows)
{
    m_inputs.data = inputs;
    m_inputs.rows = rows;
    m_layers.front().input = m_lstm ? m_lstm->Forward(m_inputs) : m_inputs;
    for (std::size_t i = 0; i + 1 < m_layers.size(); ++i)
    {
        Layer& layer = m_layers[i];
        float* output = Grow(layer.output, rows * layer.linear.outputs);
        layer.linear.Forward(layer.input, output);
        Relu(output, rows * layer.linear.outputs);
        m_layers[i + 1].input = {output, rows, static_cast<int64_t>(layer.linear.outputs)};
    }
    return m_layers.back();
}

const float*
FlatNetwork::Forward(const float* inputs, uint32_t rows)
{
    FlushDenormals flush;
    m_chosen = nullptr;
    Layer& last = ForwardHidden(inputs, rows);
    last.linear.Forward(last.input, Grow(last.output, rows * last.linear.outputs));
    return last.output.data();
}

const float*
FlatNetwork::ForwardChosen(const float* inputs, uint32_t rows, const uint32_t* chosen)
{
    FlushDenormals flush;
    m_chosen = chosen;
    Layer& last = ForwardHidden(inputs, rows);
    last.linear.ForwardChosen(last.input, chosen, Grow(last.output, rows));
    return last.output.data();
}

void
FlatNetwork::Backward(const float* slopes)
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
            layer.linear.Backward(layer.input, slopes, i > 0 || m_lstm ? inputSlopes : nullptr);
        }
        if (i > 0)
        {
            ReluBackward(inputSlopes, layer.input.data, size);
        }
        slopes = inputSlopes;
    }
    if (m_lstm)
    {
        m_lstm->Backward(m_inputs, m_layers.front().inputSlopes.data());
    }
}

void
FlatNetwork::Step(double learningRate)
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

float*
FlatNetwork::GetParameters()
{
    return m_parameters.data();
}

std::size_t
FlatNetwork::GetNParameters() const
{
    return m_parameters.size();
}

std::vector<Block>
FlatNetwork::GetState()
{
    return {BlockOf(m_parameters), BlockOf(m_mean), BlockOf(m_square), {&m_steps, sizeof m_steps}};
}

void
FlatNetwork::CopyParameters(const FlatNetwork& other)
{
    std::copy(other.m_parameters.begin(), other.m_parameters.end(), m_parameters.begin());
}

} // namespace ns3::slicing::learn
