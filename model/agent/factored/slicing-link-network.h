// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LINK_NETWORK_H
#define SLICING_LINK_NETWORK_H

#include "slicing-forecast.h"
#include "slicing-queue-model.h"

#include "ns3/slicing-learn.h"

namespace ns3::slicing::factored
{

/// One link's frame, as the network sees it.
struct Sample
{
    static constexpr int INPUTS = Forecast::FEATURES + 8;

    void Serialize(Archive& archive);

    std::array<float, INPUTS> inputs{};
    Forecast::PerExpert logWeights{Forecast::PerExpert::Zero()}; //!< those earned on this link
    float caution{0}; //!< this link's own correction to the reach

    Forecast::PerExpert chances{Forecast::PerExpert::Zero()}; //!< what each expert gave the demand
    Verdict verdict{0, 0, 0};                                 //!< none, if `own` is 0
};

/// The parameters of a link's value curve.
struct Outlook
{
    /// \return the share of packets that was late, less the share expected
    float GetSurprise(const Verdict& verdict) const;

    Forecast::PerExpert weights;
    Lateness lateness;
};

/// The one network, which all links of all slices and cells share and teach.
class LinkNetwork
{
  public:
    LinkNetwork(const std::vector<uint32_t>& hidden, uint64_t seed);

    /// \return the outlook of each sample, until the next call
    const std::vector<Outlook>& Predict(const std::vector<Sample>& samples);

    /// Keeps a sample, and learns from a full batch. \return the forecasts' log loss, if it did
    std::optional<double> Learn(const Sample& sample, double learningRate);

    void Serialize(Archive& archive);

  private:
    std::unique_ptr<learn::Network> m_network;
    std::vector<Sample> m_batch;
    std::vector<float> m_inputs;
    std::vector<float> m_slopes;
    std::vector<Outlook> m_outlooks;
};

} // namespace ns3::slicing::factored

#endif // SLICING_LINK_NETWORK_H
