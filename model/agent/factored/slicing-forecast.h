// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FORECAST_H
#define SLICING_FORECAST_H

#include "slicing-numbers.h"

namespace ns3::slicing::factored
{

/**
 * The law of a link's next demand, as a mixture of experts that each read its history in one way.
 * Each expert has earned a weight on this link, which the network corrects frame by frame.
 */
class Forecast
{
  public:
    static constexpr int EXPERTS = 7;
    static constexpr int FEATURES = 9 + EXPERTS;
    using PerExpert = Eigen::Array<float, EXPERTS, 1>;

    /// \param guess the RBs that the link may need, as long as nothing is known of it
    explicit Forecast(double guess = 1);

    /// Fills in FEATURES numbers, none of which grows with the link's size.
    void Describe(float* features) const;

    /// \return the logarithms of the weights that the experts have earned
    PerExpert GetLogWeights() const;

    /// Sets the outcomes, from the highest demand down. They are finest in the upper tail.
    void Predict(const PerExpert& weights, std::vector<Outcome>& outcomes);

    /// Takes the demand that followed Predict. \return the probability that each expert gave it
    PerExpert Add(double demand);

    /// \return whether the link has had no demand at all, in enough frames to expect none
    bool IsDormant() const;

    /// \return the mean of the last 24 frames or so
    double GetMean() const;

    void Serialize(Archive& archive);

  private:
    static constexpr int BINS = 160;
    static constexpr int ANCHORS = 4; //!< averages; all but the slowest are the centre of an expert
    static constexpr int LEVELS = 4;  //!< classes of the last demand, each with its histogram

    struct Histogram
    {
        void Add(double place, int bins, double span);
        void Serialize(Archive& archive);

        Eigen::Array<float, BINS, 1> probabilities{Eigen::Array<float, BINS, 1>::Zero()};
        double count{0};
    };

    int GetLevel() const;

    double m_guess;
    double m_peak{0};
    uint64_t m_frames{0};
    std::array<Average, ANCHORS> m_means;
    std::array<Average, ANCHORS> m_errors;
    Histogram m_recent;
    Histogram m_lasting;
    std::array<Histogram, LEVELS> m_byLevel;
    PerExpert m_weights;
    PerExpert m_form{PerExpert::Zero()}; //!< each one's log-likelihood of late, less the best one's

    int m_bins{0};
    Eigen::Array<float, BINS, EXPERTS> m_laws{Eigen::Array<float, BINS, EXPERTS>::Zero()};
};

} // namespace ns3::slicing::factored

#endif // SLICING_FORECAST_H
