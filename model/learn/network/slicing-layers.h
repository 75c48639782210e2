// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LAYERS_H
#define SLICING_LAYERS_H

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

/// An LSTM that starts from a zero state, reads each row in equal parts, and gives its last output.
class Lstm
{
  public:
    Lstm(std::size_t inputs, std::size_t steps, std::size_t units);

    std::size_t GetNParameters() const;
    void Place(float* parameters, float* gradient);

    Matrix Forward(const Matrix& x);
    /// Adds to the gradient. \param slopes of the output; they are used up
    void Backward(const Matrix& x, float* slopes);

  private:
    struct Step
    {
        Floats gates; //!< for each row: input, forget, candidate and output
        Floats cell;
        Floats squashedCell;
        Floats output;
    };

    Matrix Part(const Matrix& x, std::size_t step) const;
    Matrix Recurrent(const float* base) const;

    int64_t m_units;
    Linear m_input;
    std::vector<Step> m_steps;
    Floats m_gateSlopes;
    Floats m_cellSlopes;
};

} // namespace ns3::slicing::learn

#endif // SLICING_LAYERS_H
