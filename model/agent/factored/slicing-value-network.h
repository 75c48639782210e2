// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_VALUE_NETWORK_H
#define SLICING_VALUE_NETWORK_H

#include "slicing-transition.h"

#include "ns3/slicing-learn.h"

namespace ns3::slicing::factored
{

/**
 * The successor features of the options: the discounted means of a link's costs and requests, if it
 * held an option from now on. One network serves all links of all slices and cells.
 */
class ValueNetwork
{
  public:
    /// Starts from random weights.
    explicit ValueNetwork(uint64_t seed);

    /// Takes the weights that the module ships.
    void LoadPretrained();

    /// Adds a row to the next call of Predict. The state must last until then.
    void Ask(const LinkState& state, float option);

    /// \return the answer for each row, until the next call
    const std::vector<Cumulants>& Predict();

    /// Takes a step of Adam towards the steps' lambda-returns. \return the mean loss
    double Learn(const std::vector<const Trajectory*>& batch, double learningRate);

    learn::Network& GetNetwork()
    {
        return *m_network;
    }

    void Serialize(Archive& archive);

  private:
    std::unique_ptr<learn::Network> m_network;
    std::vector<float> m_inputs;
    std::vector<float> m_guesses; //!< of each row's mean request, which the network corrects
    std::vector<Cumulants> m_answers;
    std::vector<Cumulants> m_continued;
    std::vector<float> m_slopes;
};

} // namespace ns3::slicing::factored

#endif // SLICING_VALUE_NETWORK_H
