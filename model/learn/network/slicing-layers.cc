// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-layers.h"

#include "slicing-passes.h"

#include <algorithm>

namespace ns3::slicing::learn
{

namespace
{

Matrix
View(const float* data, std::size_t rows, std::size_t columns)
{
    return {data, static_cast<int64_t>(rows), static_cast<int64_t>(columns)};
}

} // namespace

void
Linear::Forward(const Matrix& x, float* y) const
{
    for (int64_t row = 0; row < x.rows; ++row)
    {
        std::copy_n(weights + outputs * inputs, outputs, y + row * outputs);
    }
    Multiply(View(y, x.rows, outputs), x, View(weights, outputs, inputs).Transposed(), true);
}

void
Linear::Backward(const Matrix& x, const float* ySlopes, float* xSlopes) const
{
    const Matrix slopes = View(ySlopes, x.rows, outputs);
    Multiply(View(gradient, outputs, inputs), slopes.Transposed(), x, true);
    for (int64_t row = 0; row < x.rows; ++row)
    {
        AddScaled(gradient + outputs * inputs, 1, ySlopes + row * outputs, outputs);
    }
    if (xSlopes)
    {
        Multiply(View(xSlopes, x.rows, inputs), slopes, View(weights, outputs, inputs), false);
    }
}

void
Linear::ForwardChosen(const Matrix& x, const uint32_t* chosen, float* y) const
{
    for (int64_t row = 0; row < x.rows; ++row)
    {
        y[row] = Dot(weights + chosen[row] * inputs, x.data + row * x.rowStride, inputs) +
                 weights[outputs * inputs + chosen[row]];
    }
}

void
Linear::BackwardChosen(const Matrix& x,
                       const uint32_t* chosen,
                       const float* ySlopes,
                       float* xSlopes) const
{
    std::fill_n(xSlopes, x.rows * inputs, 0);
    for (int64_t row = 0; row < x.rows; ++row)
    {
        AddScaled(gradient + chosen[row] * inputs,
                  ySlopes[row],
                  x.data + row * x.rowStride,
                  inputs);
        gradient[outputs * inputs + chosen[row]] += ySlopes[row];
        AddScaled(xSlopes + row * inputs, ySlopes[row], weights + chosen[row] * inputs, inputs);
    }
}

Lstm::Lstm(std::size_t inputs, std::size_t steps, std::size_t units)
    : m_units(static_cast<int64_t>(units)),
      m_input{inputs / steps, 4 * units},
      m_steps(steps)
{
}

std::size_t
Lstm::GetNParameters() const
{
    return m_input.GetNParameters() + 4 * m_units * m_units;
}

void
Lstm::Place(float* parameters, float* gradient)
{
    m_input.weights = parameters;
    m_input.gradient = gradient;
}

Matrix
Lstm::Part(const Matrix& x, std::size_t step) const
{
    return {x.data + step * m_input.inputs,
            x.rows,
            static_cast<int64_t>(m_input.inputs),
            x.rowStride};
}

Matrix
Lstm::Recurrent(const float* base) const
{
    return {base + m_input.GetNParameters(), 4 * m_units, m_units};
}

Matrix
Lstm::Forward(const Matrix& x)
{
    const int64_t n = m_units;
    auto units = [&](Floats& buffer) { return Matrix{Grow(buffer, x.rows * n), x.rows, n}; };
    for (std::size_t t = 0; t < m_steps.size(); ++t)
    {
        Step& now = m_steps[t];
        const Matrix gates{Grow(now.gates, x.rows * 4 * n), x.rows, 4 * n};
        m_input.Forward(Part(x, t), now.gates.data());
        if (t > 0)
        {
            Multiply(gates,
                     units(m_steps[t - 1].output),
                     Recurrent(m_input.weights).Transposed(),
                     true);
        }
        const Matrix candidates{gates.data + 2 * n, x.rows, n, 4 * n};
        Tanh(units(now.cell), candidates);
        Sigmoid(gates, gates);
        for (int64_t row = 0; row < x.rows; ++row)
        {
            float* gate = &now.gates[row * 4 * n];
            for (int64_t i = 0, at = row * n; i < n; ++i, ++at)
            {
                gate[2 * n + i] = now.cell[at];
                now.cell[at] =
                    gate[i] * now.cell[at] + (t > 0 ? gate[n + i] * m_steps[t - 1].cell[at] : 0);
            }
        }
        Tanh(units(now.squashedCell), units(now.cell));
        float* output = Grow(now.output, x.rows * n);
        for (int64_t row = 0; row < x.rows; ++row)
        {
            for (int64_t i = 0; i < n; ++i)
            {
                output[row * n + i] =
                    now.gates[(row * 4 + 3) * n + i] * now.squashedCell[row * n + i];
            }
        }
    }
    return units(m_steps.back().output);
}

void
Lstm::Backward(const Matrix& x, float* slopes)
{
    const int64_t n = m_units;
    const Matrix gateSlopes{Grow(m_gateSlopes, x.rows * 4 * n), x.rows, 4 * n};
    m_cellSlopes.assign(x.rows * n, 0);
    for (std::size_t t = m_steps.size(); t-- > 0;)
    {
        const Step& now = m_steps[t];
        for (int64_t row = 0; row < x.rows; ++row)
        {
            const float* gate = &now.gates[row * 4 * n];
            float* slope = &m_gateSlopes[row * 4 * n];
            for (int64_t i = 0, at = row * n; i < n; ++i, ++at)
            {
                const float input = gate[i];
                const float forget = gate[n + i];
                const float candidate = gate[2 * n + i];
                const float output = gate[3 * n + i];
                const float squashed = now.squashedCell[at];
                const float cell =
                    m_cellSlopes[at] + slopes[at] * output * (1 - squashed * squashed);
                slope[i] = cell * candidate * input * (1 - input);
                slope[n + i] = t > 0 ? cell * m_steps[t - 1].cell[at] * forget * (1 - forget) : 0;
                slope[2 * n + i] = cell * input * (1 - candidate * candidate);
                slope[3 * n + i] = slopes[at] * squashed * output * (1 - output);
                m_cellSlopes[at] = cell * forget;
            }
        }
        m_input.Backward(Part(x, t), gateSlopes.data, nullptr);
        if (t > 0)
        {
            Multiply(Recurrent(m_input.gradient),
                     gateSlopes.Transposed(),
                     {m_steps[t - 1].output.data(), x.rows, n},
                     true);
            Multiply({slopes, x.rows, n}, gateSlopes, Recurrent(m_input.weights), false);
        }
    }
}

} // namespace ns3::slicing::learn
