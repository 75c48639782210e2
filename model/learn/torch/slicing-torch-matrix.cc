// SPDX-License-Identifier: GPL-2.0-only

#include "../network/slicing-matrix.h"
#include "slicing-torch-library.h"

#include <ATen/Parallel.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/_softmax_cpu_dispatch.h>
#include <ATen/ops/addmm_cpu_dispatch.h>
#include <ATen/ops/addmv_cpu_dispatch.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/sigmoid_cpu_dispatch.h>
#include <ATen/ops/tanh_cpu_dispatch.h>
#include <dlfcn.h>

#include <array>

namespace ns3::slicing::learn
{

namespace
{

/// A tensor that is pointed at one matrix after another: making a new one would allocate.
class Window
{
  public:
    at::Tensor& On(const Matrix& m)
    {
        return On(m, {m.rows, m.columns}, {m.rowStride, m.columnStride});
    }

    at::Tensor& OnFirstRow(const Matrix& m)
    {
        return On(m, {m.columns}, {m.columnStride});
    }

  private:
    at::Tensor& On(const Matrix& m, at::IntArrayRef sizes, at::IntArrayRef strides)
    {
        auto* storage = m_tensor.storage().unsafeGetStorageImpl();
        storage->set_data_ptr_noswap({const_cast<float*>(m.data), at::kCPU});
        storage->set_nbytes(sizeof(float) *
                            (1 + (m.rows - 1) * m.rowStride + (m.columns - 1) * m.columnStride));
        m_tensor.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, strides);
        return m_tensor;
    }

    float m_nothing{0};
    at::Tensor m_tensor{at::from_blob(&m_nothing, {1})};
};

thread_local std::array<Window, 3> g_windows;

} // namespace

void
UseOneThread()
{
    at::set_num_threads(1);
    // LibTorch does not pass the setting on to an OpenBLAS that has threads of its own.
    if (void* set = dlsym(RTLD_DEFAULT, "openblas_set_num_threads"))
    {
        reinterpret_cast<void (*)(int)>(set)(1);
    }
}

void
Multiply(const Matrix& c, const Matrix& a, const Matrix& b, bool add)
{
    auto& [first, second, third] = g_windows;
    if (c.rows == 1)
    {
        auto& result = first.OnFirstRow(c);
        at::cpu::addmv_out(result,
                           result,
                           second.On(b.Transposed()),
                           third.OnFirstRow(a),
                           add ? 1 : 0);
    }
    else
    {
        auto& result = first.On(c);
        at::cpu::addmm_out(result, result, second.On(a), third.On(b), add ? 1 : 0);
    }
}

void
Sigmoid(const Matrix& result, const Matrix& x)
{
    at::cpu::sigmoid_out(g_windows[0].On(result), g_windows[1].On(x));
}

void
Tanh(const Matrix& result, const Matrix& x)
{
    at::cpu::tanh_out(g_windows[0].On(result), g_windows[1].On(x));
}

void
Softmax(const Matrix& result, const Matrix& x)
{
    at::cpu::_softmax_out(g_windows[0].On(result), g_windows[1].On(x), 1, false);
}

} // namespace ns3::slicing::learn
