// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_THREE_GPP_PATHS_H
#define SLICING_THREE_GPP_PATHS_H

#include "ns3/channel-condition-model.h"
#include "ns3/mobility-model.h"
#include "ns3/propagation-loss-model.h"
#include "ns3/slicing-random.h"

#include <memory>
#include <unordered_map>

namespace ns3::slicing
{

/// Where the path loss comes from.
enum PathLossKind
{
    FREE_SPACE,
    URBAN_MACRO,
    URBAN_MICRO,
    RURAL_MACRO
};

/// The building round a UE, by the penetration models of TR 38.901 clause 7.4.3.1.
enum IndoorKind
{
    NOT_INDOOR,
    LOW_LOSS_BUILDING,
    HIGH_LOSS_BUILDING
};

/// A path between a gNB and a UE at one time, without antennas and fast fading.
struct PathSample
{
    double loss;        //!< in dB
    bool direct{false}; //!< it is known to be in line of sight, and outdoors
};

/**
 * The paths of a scenario of TR 38.901: ns-3's path loss, with a line of sight and a shadowing that
 * change with the distance moved, and a building for each indoor UE.
 *
 * ns-3 keeps a line of sight or redraws it by the clock, redraws shadowing on a path's second use,
 * and gives a UE another building for each gNB, so those three are drawn here. A path's draws
 * follow from the seed and from where its ends were first seen, so all models meet the same ones.
 */
class ThreeGppPaths : public std::enable_shared_from_this<ThreeGppPaths>
{
  public:
    struct Settings
    {
        PathLossKind kind;
        double frequency;
        bool alwaysLineOfSight;
        bool shadowing;
        uint64_t seed;
        int64_t stream; //!< for ns-3's model, or -1
    };

    explicit ThreeGppPaths(const Settings& settings);

    /// \param shift moves the gNB to its image under wrap-around
    PathSample Sample(Ptr<const MobilityModel> gnb,
                      const Vector& shift,
                      Ptr<const MobilityModel> ue,
                      IndoorKind indoor);

    /// \return ns-3's loss model, with these paths' outdoor conditions and shadowing
    Ptr<PropagationLossModel> MakeLossModel();

    /// Lets go of the mobility models.
    void Clear();

  private:
    class Conditions;
    class Shadows;

    struct End
    {
        Ptr<const MobilityModel> mobility; //!< held, so that no other takes its address
        uint64_t key;
    };

    struct Path
    {
        Random random;
        double sight;   //!< standard normal; below the quantile of its probability, line of sight
        double shadow;  //!< standard normal
        Vector sightAt; //!< from one end to the other, when each was last drawn
        Vector shadowAt;
    };

    struct State
    {
        bool lineOfSight;
        double shadowing; //!< in dB
    };

    uint64_t GetKey(Ptr<const MobilityModel> mobility);
    /// Moves a path on to where its ends are. \param outdoors its ground distance outside buildings
    State Follow(Ptr<const MobilityModel> gnb,
                 Ptr<const MobilityModel> ue,
                 double outdoors,
                 bool indoor);
    /// As Follow, for outdoor ends in any order.
    State FollowOutdoors(Ptr<const MobilityModel> a, Ptr<const MobilityModel> b);
    Ptr<PropagationLossModel> MakeFormula(Ptr<ChannelConditionModel> conditions) const;

    Settings m_settings;
    std::unordered_map<const MobilityModel*, End> m_ends;
    std::unordered_map<uint64_t, uint32_t> m_endsAtPlace;
    std::unordered_map<uint64_t, Path> m_paths;

    // ns-3's formula is asked about two stand-ins, in the condition of the path at hand.
    Ptr<PropagationLossModel> m_formula;
    Ptr<MobilityModel> m_gnb;
    Ptr<MobilityModel> m_ue;
    bool m_lineOfSight{false};
};

} // namespace ns3::slicing

#endif // SLICING_THREE_GPP_PATHS_H
