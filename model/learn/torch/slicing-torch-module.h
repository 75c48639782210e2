// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TORCH_MODULE_H
#define SLICING_TORCH_MODULE_H

// The one header of the module that includes LibTorch; slicing-module.h leaves it out. All of it is
// compiled into the program that includes it, which links the CMake target ns3::slicing-torch.

#include "slicing-learn.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Parallel.h>
#include <dlfcn.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/nn/module.h>
#include <torch/optim/adam.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

namespace ns3::slicing::learn
{

namespace detail
{

/// Keeps LibTorch and its BLAS to the calling thread, which is fastest at these sizes.
inline void
UseOneThread()
{
    at::set_num_threads(1);
    // LibTorch does not pass the setting on to an OpenBLAS that has threads of its own.
    if (void* set = dlsym(RTLD_DEFAULT, "openblas_set_num_threads"))
    {
        reinterpret_cast<void (*)(int)>(set)(1);
    }
}

/// Calls a function. If it fails, throws an invalid_argument without LibTorch's C++ backtrace.
template <typename Function>
auto
Briefly(Function function, const char* preface = "")
{
    try
    {
        return function();
    }
    catch (const c10::Error& error)
    {
        throw std::invalid_argument(c10::str(preface, error.what_without_backtrace()));
    }
    catch (const std::exception& error)
    {
        throw std::invalid_argument(c10::str(preface, error.what()));
    }
}

/// While it lives, LibTorch's generator follows a seed. Then it goes on where it was.
class ScopedSeed
{
  public:
    explicit ScopedSeed(uint64_t seed)
    {
        m_generator.set_current_seed(seed);
    }

    ScopedSeed(const ScopedSeed&) = delete;
    ScopedSeed& operator=(const ScopedSeed&) = delete;

    ~ScopedSeed()
    {
        m_generator.set_state(m_before);
    }

  private:
    at::Generator m_generator{at::detail::getDefaultCPUGenerator()};
    torch::Tensor m_before{m_generator.get_state()};
};

/// A module under autograd and LibTorch's Adam. Its parameters become views of one array.
class ModuleNetwork final : public Network
{
  public:
    /// \param listed whether the state begins with the names and shapes of the module's tensors
    template <typename Make>
    ModuleNetwork(const Make& make, const Shape& shape, uint64_t seed, bool listed)
        : m_shape(shape),
          m_seed(seed)
    {
        const c10::InferenceMode ordinary(false);
        const ScopedSeed seeded(seed);
        auto module = Briefly([&] { return Share(make(shape)); }, "its module cannot be made: ");
        Require(module != nullptr, "is null");
        m_module = module;
        m_forward = [module](const torch::Tensor& x) -> torch::Tensor {
            return module->forward(x);
        };

        const torch::NoGradGuard noGradient;
        Flatten();
        m_list = listed ? m_list : "";
        // Adam makes its moments in its first step, which without a gradient changes nothing else.
        m_adam.emplace(std::vector{m_flat});
        m_adam->step();
        GetMoments().step(0);

        SetMode(false, seed);
        Forward(std::vector<float>(2 * shape.inputs).data(), 2);
        SetMode(true, seed);
    }

    const float* Forward(const float* inputs, uint32_t rows) override
    {
        return ForwardChosen(inputs, rows, nullptr);
    }

    const float* ForwardChosen(const float* inputs, uint32_t rows, const uint32_t* chosen) override
    {
        const c10::InferenceMode ordinary(false);
        const torch::AutoGradMode recording(m_module->is_training());
        const ScopedSeed seeded(m_seed++);
        for (const auto& part : m_parts)
        {
            Require(part.parameter.is_alias_of(m_flat),
                    "shares parameters with another network, or has replaced them: make a new "
                    "module at each call");
        }
        const torch::Tensor x =
            torch::from_blob(const_cast<float*>(inputs), {rows, m_shape.inputs}, torch::kFloat);
        m_output = Briefly([&] { return m_forward(x.clone()); }, "its module fails in forward: ");
        Require(m_output.defined(), "returns no tensor");
        Require(m_output.sizes().equals({rows, m_shape.outputs}),
                "turns inputs of shape ",
                x.sizes(),
                " into ",
                m_output.sizes(),
                ", but must give [",
                rows,
                ", ",
                m_shape.outputs,
                "]");
        Require(IsFloat(m_output), "returns a ", m_output.toString(), ", not floats on the CPU");
        if (chosen)
        {
            const std::vector<int64_t> columns(chosen, chosen + rows);
            m_output = m_output.gather(1, at::tensor(at::IntArrayRef(columns)).unsqueeze(1));
        }
        m_output = m_output.contiguous();
        return m_output.data_ptr<float>();
    }

    void Backward(const float* slopes) override
    {
        Require(m_output.requires_grad(), "has an output that no gradient leads back from");
        const c10::InferenceMode ordinary(false);
        const torch::NoGradGuard noGradient;
        std::vector<torch::Tensor> parameters;
        std::vector<torch::Tensor> sums;
        for (const auto& part : m_parts)
        {
            if (part.parameter.requires_grad())
            {
                parameters.push_back(part.parameter);
                sums.push_back(part.gradient);
            }
        }
        const torch::Tensor byOutput =
            torch::from_blob(const_cast<float*>(slopes), m_output.sizes(), torch::kFloat);
        const auto gradients = Briefly(
            [&] {
                return torch::autograd::grad({m_output},
                                             parameters,
                                             {byOutput},
                                             /*retain_graph=*/false,
                                             /*create_graph=*/false,
                                             /*allow_unused=*/true);
            },
            "its module fails in backward: ");
        for (std::size_t i = 0; i < sums.size(); ++i)
        {
            if (gradients[i].defined())
            {
                sums[i].add_(gradients[i]);
            }
        }
    }

    void Step(double learningRate) override
    {
        m_adam->param_groups().front().options().set_lr(learningRate);
        m_adam->step();
        m_flat.grad().zero_();
    }

    float* GetParameters() override
    {
        return m_flat.data_ptr<float>();
    }

    std::size_t GetNParameters() const override
    {
        return m_flat.numel();
    }

    std::vector<Block> GetWeights() override
    {
        std::vector<Block> blocks{BlockOfTensor(m_flat)};
        for (const auto& buffer : m_module->buffers())
        {
            if (buffer.defined() && buffer.numel() > 0)
            {
                buffer.set_data(buffer.contiguous());
                blocks.push_back(BlockOfTensor(buffer));
            }
        }
        return blocks;
    }

    std::vector<Block> GetState() override
    {
        auto blocks = GetWeights();
        if (!m_list.empty())
        {
            blocks.insert(blocks.begin(), {m_list.data(), m_list.size(), true});
        }
        auto& moments = GetMoments();
        blocks.insert(blocks.end(),
                      {BlockOfTensor(moments.exp_avg()),
                       BlockOfTensor(moments.exp_avg_sq()),
                       {&moments.step(), sizeof moments.step()}});
        return blocks;
    }

    void SetMode(bool training, uint64_t seed) override
    {
        m_module->train(training);
        m_seed = seed;
    }

  private:
    struct Part
    {
        torch::Tensor parameter;
        torch::Tensor gradient;
    };

    template <typename Module>
    static std::shared_ptr<Module> Share(std::shared_ptr<Module> module)
    {
        return module;
    }

    template <typename Module>
    static std::shared_ptr<Module> Share(const torch::nn::ModuleHolder<Module>& holder)
    {
        return holder.is_empty() ? nullptr : holder.ptr();
    }

    template <typename... Words>
    static void Require(bool condition, const Words&... words)
    {
        if (!condition)
        {
            throw std::invalid_argument(c10::str("its module ", words...));
        }
    }

    static bool IsFloat(const torch::Tensor& tensor)
    {
        return tensor.scalar_type() == torch::kFloat && tensor.is_cpu();
    }

    static Block BlockOfTensor(const torch::Tensor& tensor)
    {
        return {tensor.data_ptr(), tensor.nbytes()};
    }

    void Flatten()
    {
        std::vector<torch::Tensor> values;
        bool learns = false;
        for (const auto& item : m_module->named_parameters())
        {
            const torch::Tensor& parameter = item.value();
            auto isSame = [&](const Part& part) { return part.parameter.is_same(parameter); };
            if (parameter.defined() && std::none_of(m_parts.begin(), m_parts.end(), isSame))
            {
                Require(IsFloat(parameter),
                        "has a ",
                        parameter.toString(),
                        " as ",
                        item.key(),
                        ", not floats on the CPU");
                m_parts.push_back({parameter, {}});
                values.push_back(parameter.flatten());
                learns = learns || parameter.requires_grad();
                m_list += c10::str(" ", item.key(), parameter.sizes());
            }
        }
        Require(learns, "has no parameter to learn: see register_module and register_parameter");
        for (const auto& item : m_module->named_buffers())
        {
            Require(!item->defined() || item->is_cpu(), "has ", item.key(), " outside the CPU");
            m_list += " " + item.key();
        }

        m_flat = torch::cat(values);
        m_flat.mutable_grad() = torch::zeros_like(m_flat);
        int64_t offset = 0;
        for (auto& [parameter, gradient] : m_parts)
        {
            gradient = m_flat.grad().narrow(0, offset, parameter.numel()).view_as(parameter);
            parameter.set_data(m_flat.narrow(0, offset, parameter.numel()).view_as(parameter));
            offset += parameter.numel();
        }
    }

    torch::optim::AdamParamState& GetMoments()
    {
        return static_cast<torch::optim::AdamParamState&>(*m_adam->state().begin()->second);
    }

    Shape m_shape;
    uint64_t m_seed;
    std::shared_ptr<torch::nn::Module> m_module;
    std::function<torch::Tensor(const torch::Tensor&)> m_forward;
    std::string m_list;
    std::vector<Part> m_parts;
    torch::Tensor m_flat;
    std::optional<torch::optim::Adam> m_adam;
    torch::Tensor m_output;
};

} // namespace detail

/**
 * Lets DqnAgent or ActorCriticAgent train a `torch::nn` module, and sets LibTorch to one thread.
 *
 * \param make takes a Shape and returns a new module, as a `std::shared_ptr` or in a holder such as
 * `torch::nn::Sequential`. Its `forward` turns `[rows, inputs]` floats into `[rows, outputs]`.
 */
template <typename Make>
NetworkFactory
FromModule(Make make)
{
    detail::UseOneThread();
    return [make](const Shape& shape, uint64_t seed) {
        return std::make_unique<detail::ModuleNetwork>(make, shape, seed, true);
    };
}

} // namespace ns3::slicing::learn

#endif // SLICING_TORCH_MODULE_H
