// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_UE_CHANNEL_H
#define SLICING_UE_CHANNEL_H

#include "slicing-channel-trace.h"
#include "slicing-fast-fading.h"
#include "slicing-site.h"
#include "slicing-three-gpp-paths.h"

#include "ns3/nstime.h"
#include "ns3/slicing-compat.h"

#include <limits>
#include <memory>
#include <vector>

namespace ns3::slicing
{

class RadioEnvironment;

/// The radio paths of a UE. The RadioEnvironment keeps them up to date.
class UeChannel
{
  public:
    struct Path
    {
        Site* site;
        double gain;
    };

    /// \param owner the object that holds the channel
    explicit UeChannel(Object& owner);

    /// Adds the attributes to the TypeId of the class that holds a channel.
    template <typename Owner>
    static TypeId AddAttributes(TypeId tid, UeChannel Owner::*channel);

    Object& GetOwner() const
    {
        return m_owner;
    }

    /// \return the UE's number, from 1, in the order of first attachment to the environment
    uint32_t GetId() const
    {
        return m_id;
    }

    /**
     * \return the linear SINR, as a mean over the subbands; 0 at a trace's CQI 0. In the uplink it
     *         holds for a grant of up to GetFullPowerRbs.
     */
    double GetSinr(Direction direction, Nanos time)
    {
        if (m_version != m_site->GetVersion())
        {
            UpdateMeans();
        }
        return m_steady ? m_mean[direction] : GetVaryingSinr(direction, time);
    }

    /// Starts to load what a channel report reads into the processor's cache.
    void Prefetch() const
    {
        __builtin_prefetch(&m_site);
        __builtin_prefetch(&m_fading);
        __builtin_prefetch(&m_sinrTrace);
    }

    /// Likewise for the fading that GetSubbandSinrs will read for a time.
    void Prefetch(Direction direction, Nanos time) const
    {
        if (m_fading)
        {
            (*m_fading)[direction].Prefetch(time);
        }
    }

    /// \return the RBGs of the band, or 1 if all have the same SINR
    uint32_t GetSubbands(Direction direction) const
    {
        return m_subbands[direction];
    }

    /// \return GetSinr for each subband, valid until the next call for this UE and direction
    const float* GetSubbandSinrs(Direction direction, Nanos time);

    /// \return the widest uplink grant that lowers no RB's power; at least 1, and not whole
    double GetFullPowerRbs() const
    {
        return m_fullPowerRbs;
    }

    /// Notes a transmission to or from the UE, as it disturbs other cells.
    void Occupy(Direction direction, const Occupancy& occupancy)
    {
        if (m_site->GetCoupling().hasNeighbours)
        {
            Disturb(direction, occupancy);
        }
    }

    /// \return the present linear SINR at one antenna without fast fading, or that of a trace
    double GetMeanSinr(Direction direction);

    /// \return the loss to the serving gNB in dB, less its antenna's gain; NaN without a Mobility
    double GetCouplingLoss() const;

    Ptr<MobilityModel> GetMobility() const
    {
        return m_mobility;
    }

    void SetMobility(Ptr<MobilityModel> mobility)
    {
        m_mobility = mobility;
    }

    bool HasTrace() const
    {
        return m_sinrTrace || m_cqiTrace;
    }

    /// \return the law of its Sinr or its Cqi, or null
    Ptr<Law> GetTrace() const
    {
        return m_sinrTrace ? m_sinrTrace : m_cqiTrace;
    }

    void SetIndoor(IndoorKind indoor)
    {
        m_indoor = indoor;
    }

    /// Throws an Error if the trace is not valid.
    void Validate() const;

    /// Lets the UE take the strongest cell when it first measures, if the environment's Handover is
    /// on.
    void SelectCellAtStart()
    {
        m_selectsCell = true;
    }

    /// \return whether the change of cell that is under way is that first choice, and no handover
    bool IsSelectingCell() const
    {
        return m_selecting;
    }

    // For a Site.

    const std::vector<Path>& GetInterferers() const
    {
        return m_interferers;
    }

    /// \return in mW per RB, up to GetFullPowerRbs
    double GetUplinkPower() const
    {
        return m_uplinkPower;
    }

    /// \return the energy that it has sent, in RBs at GetUplinkPower, which the site clears
    BandFigure& GetUplinkRbs()
    {
        return m_uplinkRbs;
    }

  private:
    friend class CellSelection;
    friend class RadioEnvironment;

    static constexpr uint64_t STALE = UINT64_MAX;
    static constexpr uint32_t NO_CELL = UINT32_MAX;

    class Accessor;

    /// Wraps the accessor of an attribute, so that a change in mid-run holds from that time on.
    static Ptr<const AttributeAccessor> Live(Ptr<const AttributeAccessor> accessor,
                                             std::function<UeChannel&(ObjectBase*)> find);

    void SetPaths(double gain, std::vector<Path> interferers);
    /// Reads the Sinr or Cqi from now on, if it has one.
    void FollowTrace(uint64_t seed);
    void UpdateMeans();
    void Disturb(Direction direction, const Occupancy& occupancy);
    double GetVaryingSinr(Direction direction, Nanos time);

    // The MAC reads these in every slot, so they lie together.
    Site* m_site{nullptr};
    uint64_t m_version{STALE};
    PerDirection<double> m_mean{};
    double m_fullPowerRbs{std::numeric_limits<double>::infinity()};
    PerDirection<uint32_t> m_subbands{1, 1};
    uint32_t m_id{0};
    bool m_steady{true}; //!< the means are all there is to know
    std::unique_ptr<ChannelTrace> m_trace;
    std::unique_ptr<PerDirection<FastFading>> m_fading;
    PerDirection<std::vector<float>> m_subbandMeans; //!< empty unless interference is by RBG
    PerDirection<std::vector<float>> m_subbandSinrs;

    Object& m_owner;
    RadioEnvironment* m_environment{nullptr}; //!< while that follows it
    const MobilityModel* m_followed{nullptr}; //!< tells the environment when it is put elsewhere
    bool m_selectsCell{false};
    bool m_selecting{false};
    uint32_t m_lastCell{NO_CELL};
    double m_gain{1};
    std::vector<Path> m_interferers;
    double m_uplinkPower{1};
    BandFigure m_uplinkRbs;

    // Attributes.
    Ptr<MobilityModel> m_mobility;
    IndoorKind m_indoor{};
    Ptr<Law> m_sinrTrace;
    Ptr<Law> m_cqiTrace;
    Time m_tracePeriod;
};

template <typename Owner>
TypeId
UeChannel::AddAttributes(TypeId tid, UeChannel Owner::*channel)
{
    auto find = [channel](ObjectBase* owner) -> UeChannel& {
        return static_cast<Owner*>(owner)->*channel;
    };
    return tid
        .AddAttribute("Mobility",
                      "Where the UE is.",
                      PointerValue(),
                      Live(MakePartAccessor<PointerValue>(channel, &UeChannel::m_mobility), find),
                      MakePointerChecker<MobilityModel>())
        .AddAttribute(
            "Indoor",
            "For TR 38.901: No, or the walls of the building that the UE is in, LowLoss or "
            "HighLoss.",
            ChoiceValue<IndoorKind>(NOT_INDOOR),
            Live(MakePartAccessor<ChoiceValue<IndoorKind>>(channel, &UeChannel::m_indoor), find),
            MakeEnumChecker(NOT_INDOOR,
                            "No",
                            LOW_LOSS_BUILDING,
                            "LowLoss",
                            HIGH_LOSS_BUILDING,
                            "HighLoss"))
        .AddAttribute("Sinr",
                      "The SINR in dB, for both directions, in place of path loss, fading and "
                      "interference.",
                      PointerValue(),
                      Live(MakePartAccessor<PointerValue>(channel, &UeChannel::m_sinrTrace), find),
                      MakePointerChecker<Law>())
        .AddAttribute("Cqi",
                      "As Sinr, but as a CQI from 0 to 15.",
                      PointerValue(),
                      Live(MakePartAccessor<PointerValue>(channel, &UeChannel::m_cqiTrace), find),
                      MakePointerChecker<Law>())
        .AddAttribute("TracePeriod",
                      "How long one value of Sinr or Cqi lasts.",
                      TimeValue(MilliSeconds(10)),
                      Live(MakePartAccessor<TimeValue>(channel, &UeChannel::m_tracePeriod), find),
                      MakeTimeChecker(MicroSeconds(1)));
}

} // namespace ns3::slicing

#endif // SLICING_UE_CHANNEL_H
