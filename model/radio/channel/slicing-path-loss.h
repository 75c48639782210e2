// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PATH_LOSS_H
#define SLICING_PATH_LOSS_H

#include "slicing-three-gpp-paths.h"

namespace ns3::slicing
{

class RadioEnvironment;

/// The part of a RadioEnvironment that chooses one of ns-3's loss models, and asks it.
class PathLoss
{
  public:
    /// Adds the attributes to the TypeId of the environment.
    static TypeId AddAttributes(TypeId tid, PathLoss RadioEnvironment::*part);

    /// Sets streams aside for the model, which is made only when it is needed. \return their number
    int64_t ReserveStreams(int64_t stream);

    /// \return the model that the attributes describe. Call it after ReserveStreams.
    Ptr<PropagationLossModel> GetLossModel();

    double GetFrequency() const
    {
        return m_frequency;
    }

    bool HasLossModel() const
    {
        return PeekPointer(m_model) != nullptr;
    }

    /// \return FREE_SPACE also for a LossModel
    PathLossKind GetKind() const
    {
        return m_model ? FREE_SPACE : m_kind;
    }

    /**
     * \param shift moves the gNB to its image under wrap-around
     * \return the path as it is now; its loss is at least 0
     */
    PathSample Sample(Ptr<MobilityModel> gnb,
                      const Vector& shift,
                      Ptr<MobilityModel> ue,
                      IndoorKind indoor);

    /// \return whether a LossModel has given two losses for a path that stayed the same
    bool IsRandom() const
    {
        return m_random;
    }

    /// Lets go of the mobility models.
    void Close();

  private:
    void Prepare();
    double AskModel(Ptr<MobilityModel> gnb, Ptr<MobilityModel> ue);

    double m_frequency{};
    PathLossKind m_kind{};
    bool m_lineOfSight{};
    bool m_shadowing{};
    Ptr<PropagationLossModel> m_model;

    std::shared_ptr<ThreeGppPaths> m_threeGpp;
    Ptr<PropagationLossModel> m_ownModel; //!< Friis, or that of m_threeGpp once it is asked for
    Ptr<MobilityModel> m_image;           //!< of a gNB in free space
    int64_t m_stream{-1};
    bool m_ready{false};
    bool m_random{false};
};

} // namespace ns3::slicing

#endif // SLICING_PATH_LOSS_H
