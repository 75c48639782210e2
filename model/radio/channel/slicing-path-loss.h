// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PATH_LOSS_H
#define SLICING_PATH_LOSS_H

#include "ns3/channel-condition-model.h"
#include "ns3/propagation-loss-model.h"

namespace ns3::slicing
{

class RadioEnvironment;
class Site;
class UeChannel;

/// The part of a RadioEnvironment that chooses one of ns-3's loss models, and asks it.
class PathLoss
{
  public:
    enum Kind
    {
        FREE_SPACE,
        URBAN_MACRO,
        URBAN_MICRO,
        RURAL_MACRO
    };

    /// \return the model that the attributes describe. Call it after AssignStreams.
    Ptr<PropagationLossModel> GetLossModel();

    double GetFrequency() const
    {
        return m_frequency;
    }

    /// Adds the attributes to the TypeId of the environment.
    static TypeId AddAttributes(TypeId tid, PathLoss RadioEnvironment::*part);

    /// Sets streams aside for the model, which is made only when it is needed. \return their number
    int64_t ReserveStreams(int64_t stream);

    /// \return the linear gain, at most 1
    double GetGain(const Site& site, const UeChannel& ue);

    /// \return whether the model draws a new gain each time, even for a path that stays the same
    bool IsRandom(const Site& site, const UeChannel& ue);

  private:
    template <typename Loss, typename Condition>
    void MakeThreeGppModel();

    double m_frequency{};
    Kind m_kind{};
    bool m_lineOfSight{};
    bool m_shadowing{};
    Ptr<PropagationLossModel> m_model;

    Ptr<ChannelConditionModel> m_condition; //!< of a model of TR 38.901
    int64_t m_stream{-1};
    bool m_ready{false};
};

} // namespace ns3::slicing

#endif // SLICING_PATH_LOSS_H
