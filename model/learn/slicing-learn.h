// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LEARN_H
#define SLICING_LEARN_H

// What the module sees of the learning library. No std::string crosses this boundary, so the
// library may follow a LibTorch of the other string ABI. Failures are std::exceptions.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace ns3::slicing::learn
{

/// Memory that is part of an object's state.
struct Block
{
    void* data;
    std::size_t bytes;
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
    uint32_t steps{
        0}; //!< if not 0, the first hidden layer is an LSTM that reads the inputs in so many parts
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

    /**
     * \return the parameters: for each layer the weights, outputs by inputs, then the biases. An
     * LSTM has PyTorch's order of gates, one bias, and the recurrent weights after the bias.
     */
    virtual float* GetParameters() = 0;
    virtual std::size_t GetNParameters() const = 0;
};

struct Transition
{
    const float* state;
    uint32_t action;
    float reward;
    const float* next;
};

struct DqnSizes
{
    Shape network;
    uint32_t memory;
    uint32_t batch;
    bool doubled; //!< the online network picks the next action, and the target network values it
};

struct DqnRates
{
    double discount;
    double learningRate;
    uint32_t targetPeriod; //!< in updates
};

class Dqn : public Stateful
{
  public:
    virtual Network& GetNetwork() = 0;

    /// \return the action of the highest value; ties are broken at random
    virtual uint32_t Best(const float* state) = 0;

    /**
     * Stores the transition and, once the memory holds a batch, learns from one drawn from it.
     * \return the mean squared TD error, or 0 if nothing was learnt
     */
    virtual double Learn(const Transition& transition, const DqnRates& rates) = 0;
};

struct ActorCriticRates
{
    double discount;
    double actor;
    double critic;
};

class ActorCritic : public Stateful
{
  public:
    virtual Network& GetActor() = 0;
    virtual Network& GetCritic() = 0;

    /// \return an action drawn from the policy or, if `greedy`, its most likely one
    virtual uint32_t Act(const float* state, bool greedy) = 0;

    /// Updates both networks from one transition. \return the squared TD error
    virtual double Learn(const Transition& transition, const ActorCriticRates& rates) = 0;
};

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

/// Makes the objects above. Weights are drawn from the seed, with PyTorch's default distribution.
class Library
{
  public:
    /// Changes with this file, so that a library built from another one is refused.
    static constexpr uint32_t VERSION = 1;

    virtual ~Library() = default;

    virtual std::unique_ptr<Network> MakeNetwork(const Shape& shape, uint64_t seed) const = 0;
    virtual std::unique_ptr<Dqn> MakeDqn(const DqnSizes& sizes, uint64_t seed) const = 0;
    virtual std::unique_ptr<ActorCritic> MakeActorCritic(const Shape& actor,
                                                         const Shape& critic,
                                                         uint64_t seed) const = 0;
    virtual std::unique_ptr<Script> LoadScript(const char* file) const = 0;
};

/// The library's only symbol. \return null if the version is not the library's
extern "C" [[gnu::visibility("default")]] const Library* SlicingLearnLibrary(uint32_t version);

} // namespace ns3::slicing::learn

#endif // SLICING_LEARN_H
