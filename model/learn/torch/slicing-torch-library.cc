// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-torch-library.h"

#include "../../base/slicing-random.h"
#include "slicing-torch-module.h"

#include <cmath>

namespace ns3::slicing::learn
{

namespace
{

/// Dense ReLU layers, of which the first is an LSTM if the shape has steps.
class StackedModule : public torch::nn::Module
{
  public:
    StackedModule(const Shape& shape, uint64_t seed)
        : m_random(seed),
          m_steps(shape.steps)
    {
        std::vector<int64_t> sizes(shape.hidden.begin(), shape.hidden.end());
        sizes.push_back(shape.outputs);
        if (m_steps > 0)
        {
            const int64_t units = shape.hidden.at(0);
            m_input = {Draw({4 * units, shape.inputs / m_steps}, units), Draw({4 * units}, units)};
            m_recurrent = Draw({4 * units, units}, units);
        }
        else
        {
            sizes.insert(sizes.begin(), shape.inputs);
        }
        for (std::size_t i = 1; i < sizes.size(); ++i)
        {
            m_layers.push_back(
                {Draw({sizes[i], sizes[i - 1]}, sizes[i - 1]), Draw({sizes[i]}, sizes[i - 1])});
        }
    }

    torch::Tensor forward(torch::Tensor x)
    {
        if (m_steps > 0)
        {
            torch::Tensor output = x.new_zeros({x.size(0), m_recurrent.size(1)});
            torch::Tensor cell = output;
            for (const auto& frame : x.chunk(m_steps, 1))
            {
                std::tie(output, cell) =
                    at::lstm_cell(frame, {output, cell}, m_input.weight, m_recurrent, m_input.bias);
            }
            x = output;
        }
        for (const auto& layer : m_layers)
        {
            x = at::linear(x, layer.weight, layer.bias);
            x = &layer == &m_layers.back() ? x : x.relu();
        }
        return x;
    }

  private:
    struct Affine
    {
        torch::Tensor weight;
        torch::Tensor bias;
    };

    /// Adds a parameter of PyTorch's default distribution, the same under every LibTorch.
    torch::Tensor Draw(at::IntArrayRef sizes, int64_t fanIn)
    {
        torch::Tensor values = torch::empty(sizes, torch::kFloat);
        std::generate_n(values.data_ptr<float>(), values.numel(), [&] {
            return static_cast<float>((2 * m_random.Uniform() - 1) / std::sqrt(fanIn));
        });
        return register_parameter(std::to_string(parameters().size()), values);
    }

    Random m_random;
    int64_t m_steps;
    Affine m_input;
    torch::Tensor m_recurrent;
    std::vector<Affine> m_layers;
};

} // namespace

std::unique_ptr<Network>
TorchLibrary::MakeNetwork(const Shape& shape, uint64_t seed) const
{
    // The shape says all about this module, so its state needs no list of parameters.
    return std::make_unique<detail::ModuleNetwork>(
        [seed](const Shape& sizes) { return std::make_shared<StackedModule>(sizes, seed); },
        shape,
        seed,
        false);
}

const Library*
SlicingLearnLibrary(uint32_t version)
{
    static const TorchLibrary library;
    detail::UseOneThread();
    return version == Library::VERSION ? &library : nullptr;
}

} // namespace ns3::slicing::learn
