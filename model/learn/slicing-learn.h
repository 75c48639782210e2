// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LEARN_H
#define SLICING_LEARN_H

// What the module shares with code that links LibTorch. No std::string crosses this boundary, so
// libslicing-learn may follow a LibTorch of the other string ABI. Failures are std::exceptions.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace ns3::slicing::learn
{

/// Memory that is part of an object's state.
struct Block
{
    void* data;
    std::size_t bytes;
    bool constant{false}; //!< it describes the object: a loaded one must have the same
};

class Stateful
{
  public:
    virtual ~Stateful() = default;

    /// \return all state: copied into an object made with the same sizes, it makes that one equal
    virtual std::vector<Block> GetState() = 0;
};

struct Shape
{
    uint32_t inputs;
    std::vector<uint32_t> hidden; //!< the sizes of the ReLU layers
    uint32_t outputs;             //!< linear
    uint32_t steps{0};            //!< if not 0, a row of inputs is so many frames, the oldest first
};

/**
 * A network with its Adam optimiser. Batches are matrices with a row per sample, stored row by row,
 * and may have any number of rows. Results stay valid until the next forward pass.
 */
class Network : public Stateful
{
  public:
    /// \param inputs must stay as they are until Backward \return every output of each row
    virtual const float* Forward(const float* inputs, uint32_t rows) = 0;

    /// \return one output of each row, the one that `chosen` names; the others are not computed
    virtual const float* ForwardChosen(const float* inputs,
                                       uint32_t rows,
                                       const uint32_t* chosen) = 0;

    /// Adds to the gradient. \param slopes the loss's derivative by each result of the last pass
    virtual void Backward(const float* slopes) = 0;

    /// Takes a step of Adam, with PyTorch's default betas and epsilon, and clears the gradient.
    virtual void Step(double learningRate) = 0;

    /// \return the parameters: for each dense layer the weights, outputs by inputs, then the biases
    virtual float* GetParameters() = 0;
    virtual std::size_t GetNParameters() const = 0;

    /// \return what a copy needs to give the same outputs: the parameters, and any buffers
    virtual std::vector<Block> GetWeights()
    {
        return {{GetParameters(), GetNParameters() * sizeof(float)}};
    }

    /**
     * Says how the next passes run. It matters to layers such as dropout, and not to dense ones.
     * \param training whether Backward may follow, as it may at first
     * \param seed of the random numbers that they draw
     */
    virtual void SetMode([[maybe_unused]] bool training, [[maybe_unused]] uint64_t seed)
    {
    }
};

/// Makes a new network at each call, whose first weights depend only on the seed.
using NetworkFactory = std::function<std::unique_ptr<Network>(const Shape& shape, uint64_t seed)>;

/// A TorchScript module.
class Script
{
  public:
    struct Output
    {
        std::vector<double> values;
        bool integral;
    };

    virtual ~Script() = default;

    /// Runs it on a batch of one row. Of a tuple that it returns, the first element counts.
    virtual Output Run(const std::vector<float>& input) = 0;
};

/// What libslicing-learn makes with LibTorch.
class Library
{
  public:
    /// Changes with this file, so that a library built from another one is refused.
    static constexpr uint32_t VERSION = 2;

    virtual ~Library() = default;

    /**
     * Makes a network on autograd. If the shape has steps, its first hidden layer is an LSTM, whose
     * parameters are the input weights, one bias and the recurrent weights, in PyTorch's gate
     * order.
     */
    virtual std::unique_ptr<Network> MakeNetwork(const Shape& shape, uint64_t seed) const = 0;
    virtual std::unique_ptr<Script> LoadScript(const char* file) const = 0;
};

/// The library's only symbol. \return null if the version is not the library's
extern "C" [[gnu::visibility("default")]] const Library* SlicingLearnLibrary(uint32_t version);

} // namespace ns3::slicing::learn

#endif // SLICING_LEARN_H
