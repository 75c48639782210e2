// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-torch-library.h"
#include "slicing-torch-module.h"

#include <ATen/ops/tensor.h>
#include <torch/csrc/jit/serialization/import.h>

namespace ns3::slicing::learn
{

namespace
{

class TorchScript final : public Script
{
  public:
    explicit TorchScript(const char* file)
        : m_module(torch::jit::load(std::string(file), at::Device(at::kCPU)))
    {
        if (m_module.hasattr("training"))
        {
            m_module.eval();
        }
    }

    Output Run(const std::vector<float>& input) override
    {
        return detail::Briefly([&] {
            at::NoGradGuard noGradient;
            c10::IValue result =
                m_module.forward({at::tensor(at::ArrayRef<float>(input)).unsqueeze(0)});
            at::Tensor tensor =
                (result.isTuple() ? result.toTupleRef().elements().at(0) : result).toTensor();
            at::Tensor values = tensor.to(at::kDouble).contiguous();
            const double* first = values.data_ptr<double>();
            return Output{{first, first + values.numel()}, !tensor.is_floating_point()};
        });
    }

  private:
    torch::jit::Module m_module;
};

} // namespace

std::unique_ptr<Script>
TorchLibrary::LoadScript(const char* file) const
{
    return detail::Briefly([file] { return std::make_unique<TorchScript>(file); });
}

} // namespace ns3::slicing::learn
