// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LINEAR_H
#define SLICING_LINEAR_H

#include "slicing-matrix.h"

namespace ns3::slicing::learn
{

/// y = x W' + b, with the parameters and their gradient in someone else's memory.
struct Linear
{
    std::size_t inputs;
    std::size_t outputs;
    float* weights{nullptr};  //!< followed by the biases
    float* gradient{nullptr}; //!< laid out alike

    std::size_t GetNParameters() const
    {
        return (inputs + 1) * outputs;
    }

    void Forward(const Matrix& x, float* y) const;
    /// Adds to the gradient. \param xSlopes is filled in, unless it is null
    void Backward(const Matrix& x, const float* ySlopes, float* xSlopes) const;

    /// As above, for one output of each row.
    void ForwardChosen(const Matrix& x, const uint32_t* chosen, float* y) const;
    void BackwardChosen(const Matrix& x,
                        const uint32_t* chosen,
                        const float* ySlopes,
                        float* xSlopes) const;
};

} // namespace ns3::slicing::learn

#endif // SLICING_LINEAR_H
