// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PASSES_H
#define SLICING_PASSES_H

// The vector instructions of these loops are chosen at run time, and every choice rounds alike.

#include "../../base/slicing-random.h"

#include <cstddef>

namespace ns3::slicing::learn
{

/// Takes Adam's step number `step`, counted from 1, and clears the gradient.
void AdamPass(std::size_t n,
              float* parameters,
              float* gradient,
              float* mean,
              float* square,
              double learningRate,
              uint64_t step);

/// \return the first place of the largest value
uint32_t ArgMax(const float* values, uint32_t n);

/// \return a place of the largest value, each with equal chance; throws if that is not finite
uint32_t ArgMax(const float* values, uint32_t n, Random& random);

float Dot(const float* a, const float* b, std::size_t n);

/// y += factor x
void AddScaled(float* y, float factor, const float* x, std::size_t n);

void Relu(float* values, std::size_t n);

/// Takes slopes back through a ReLU that gave these outputs.
void ReluBackward(float* slopes, const float* outputs, std::size_t n);

} // namespace ns3::slicing::learn

#endif // SLICING_PASSES_H
