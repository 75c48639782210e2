// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TRANSITION_H
#define SLICING_TRANSITION_H

#include "slicing-costs.h"
#include "slicing-options.h"

namespace ns3::slicing::factored
{

/// How a link has fared under each option: its steps there, and those in which it broke its SLA.
struct OptionCounts
{
    using PerOption = Eigen::Array<float, LAST_OPTION + 1, 1>;

    /// \return how far each whole option is above this one
    static PerOption GetDistances(float option)
    {
        return PerOption::LinSpaced(0, LAST_OPTION) - option;
    }

    PerOption steps{PerOption::Zero()};
    PerOption failures{PerOption::Zero()};
};

/// All that the value network is told of a link, when an option is chosen.
struct LinkState
{
    static constexpr int FEATURES = 55;

    void Serialize(Archive& archive)
    {
        archive(need, peak, packet, room, horizon, failedOption, failureWeight, features);
        SerializeNumbers(archive, counts.steps, counts.failures);
    }

    Need need;
    float peak{0};          //!< the highest demand of a frame of late
    float packet{0};        //!< the RBs per slot that carry a packet in one frame
    float room{0};          //!< the RBs that the other links leave on average
    float horizon{1};       //!< the frames after which the future counts 1 / e
    float failedOption{0};  //!< that under which its SLA was last broken
    float failureWeight{0}; //!< falls from 1 as that fades
    OptionCounts counts;
    std::array<float, FEATURES> features{};
};

/// Means over frames: over those of a step, or discounted over all that are to come.
struct Cumulants
{
    Costs costs{Costs::Zero()};
    float rbs{0}; //!< asked for
};

/// The frames for which an option was held, and what followed.
struct Step
{
    void Serialize(Archive& archive)
    {
        archive(state, option, frames, mean.rbs);
        SerializeNumbers(archive, mean.costs);
    }

    LinkState state; //!< at its start
    float option{0};
    uint32_t frames{0};
    Cumulants mean;
};

/// Successive steps of a link. Of the last one, only the state and the option count.
using Trajectory = std::vector<Step>;

} // namespace ns3::slicing::factored

#endif // SLICING_TRANSITION_H
