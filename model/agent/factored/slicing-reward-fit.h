// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_REWARD_FIT_H
#define SLICING_REWARD_FIT_H

#include "slicing-reward-model.h"

#include "ns3/slicing-state.h"

#include <cmath>
#include <map>

namespace ns3::slicing::factored
{

/**
 * Learns the reward as a function of what a frame turned out to be, by ridge regression on splines.
 * One fit is shared by all slices, and each slice's name has a fit of its own that starts from it.
 */
class RewardFit
{
  public:
    /// Learns from a frame. Of a slice's directions, the one that fared worse counts.
    void Add(const CellState& state);

    /// \param missGuess a cost that was never seen is taken to be so many cells' rewards
    RewardModel GetModel(const Slice& slice, double missGuess) const;

    uint64_t GetSamples() const
    {
        return m_samples;
    }

    void Serialize(Archive& archive);

    /// Loads the layout of release 0.1.0, whose terms for queues were others.
    void LoadFirstLayout(Archive& archive);

  private:
    static constexpr int FIRST_COST = RewardModel::TERMS;
    static constexpr int FIRST_FLAG = FIRST_COST + DELAY_MISSED;
    static constexpr int FIRST_SHARE = FIRST_COST + COSTS;
    static constexpr int SIZE = FIRST_SHARE + RESOURCES.size();
    static constexpr int PARTS = 4;

    using Vector = Eigen::Matrix<double, SIZE, 1>;
    using Square = Eigen::Matrix<double, SIZE, SIZE>;
    using ByPart = Eigen::Matrix<double, SIZE, PARTS>;

    struct Own
    {
        void Serialize(Archive& archive);

        Square gram{Square::Zero()};
        Vector moments{Vector::Zero()};
        Vector weights{Vector::Zero()};
        Eigen::Vector4d factors{Eigen::Vector4d::Zero()}; //!< the prices at which it was learnt
        uint64_t solvedAt{0};
    };

    static Vector GetTerms(const CellState& state, const SliceState& slice);
    void Add(const CellState& state, const SliceState& slice, const Vector& terms);
    void SerializeSums(Archive& archive);
    Vector GetWeights(const Slice& slice) const;
    void Solve(bool queues);
    void Solve(Own& own) const;

    Square m_gram{Square::Zero()};
    ByPart m_moments{ByPart::Zero()};
    ByPart m_weights{ByPart::Zero()};
    std::map<std::string, Own> m_own;
    uint64_t m_samples{0};
    uint64_t m_solvedAt{0};
    double m_squaredError{0};
    double m_sharedSquaredError{0};
    double m_scale{0};
    double m_equalReward{NAN}; //!< what each slice earned in the last frame, if all earned the same
    uint64_t m_teamFrames{0};  //!< in a row, with one reward that the slices share
};

} // namespace ns3::slicing::factored

#endif // SLICING_REWARD_FIT_H
