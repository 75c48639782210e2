// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_UE_CHANNEL_H
#define SLICING_UE_CHANNEL_H

#include "slicing-fading.h"
#include "slicing-site.h"

#include "ns3/nstime.h"
#include "ns3/slicing-law.h"

#include <limits>
#include <memory>
#include <vector>

namespace ns3::slicing
{

/// The part of a slot that a grant fills.
struct Occupancy
{
    uint32_t rbs;
    uint64_t rbgs{0};      //!< a bit for each of its RBGs; 0 if the grant has no place in the band
    double symbolShare{1}; //!< of the symbols that the slot has for its direction
};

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
     * \return the linear SINR of the whole band, which is 0 at a trace's CQI 0. In the uplink it
     *         holds for a grant of up to GetFullPowerRbs.
     */
    double GetSinr(Direction direction, Nanos time)
    {
        if (HasTrace())
        {
            return ReadTrace(time);
        }
        if (m_version != m_site->GetVersion())
        {
            UpdateMeans();
        }
        return m_fading ? m_mean[direction] * (*m_fading)[direction].GetGain(time)
                        : m_mean[direction];
    }

    /// \return the RBGs of the band, or 1 if all have the same SINR
    uint32_t GetSubbands(Direction /* direction */) const
    {
        return 1;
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
        if (m_site->HasNeighbours())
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

    /// Throws an Error if the trace is not valid.
    void Validate() const;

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

    /// \return the energy that it has sent since the last call, in RBs at GetUplinkPower
    double TakeUplinkRbs();

  private:
    friend class RadioEnvironment;

    static constexpr uint64_t STALE = UINT64_MAX;

    void SetPaths(double gain, std::vector<Path> interferers);
    void UpdateMeans();
    void Disturb(Direction direction, const Occupancy& occupancy);
    double ReadTrace(Nanos time);

    // The MAC reads these in every slot, so they lie together.
    Site* m_site{nullptr};
    uint64_t m_version{STALE};
    PerDirection<double> m_mean{};
    double m_fullPowerRbs{std::numeric_limits<double>::infinity()};
    Ptr<Law> m_sinrTrace;
    Ptr<Law> m_cqiTrace;
    std::unique_ptr<PerDirection<Fading>> m_fading;
    uint32_t m_id{0};

    bool m_entered{false}; //!< the environment has set up its fading
    Object& m_owner;
    Ptr<MobilityModel> m_mobility;
    double m_gain{std::numeric_limits<double>::quiet_NaN()};
    std::vector<Path> m_interferers;
    double m_uplinkPower{0};
    double m_uplinkRbs{0};
    PerDirection<float> m_subbandSinrs{};

    Time m_tracePeriod;
    uint64_t m_traceSeed{0};
    /// Recent steps of a trace, plus 1, and their SINR.
    std::array<std::pair<uint64_t, double>, 16> m_samples{};
};

template <typename Owner>
TypeId
UeChannel::AddAttributes(TypeId tid, UeChannel Owner::*channel)
{
    return tid
        .AddAttribute("Mobility",
                      "Where the UE is.",
                      PointerValue(),
                      MakePartAccessor<PointerValue>(channel, &UeChannel::m_mobility),
                      MakePointerChecker<MobilityModel>())
        .AddAttribute("Sinr",
                      "The SINR in dB, for both directions, in place of path loss, fading and "
                      "interference.",
                      PointerValue(),
                      MakePartAccessor<PointerValue>(channel, &UeChannel::m_sinrTrace),
                      MakePointerChecker<Law>())
        .AddAttribute("Cqi",
                      "As Sinr, but as a CQI from 0 to 15.",
                      PointerValue(),
                      MakePartAccessor<PointerValue>(channel, &UeChannel::m_cqiTrace),
                      MakePointerChecker<Law>())
        .AddAttribute("TracePeriod",
                      "How long one value of Sinr or Cqi lasts.",
                      TimeValue(MilliSeconds(10)),
                      MakePartAccessor<TimeValue>(channel, &UeChannel::m_tracePeriod),
                      MakeTimeChecker(MicroSeconds(1)));
}

} // namespace ns3::slicing

#endif // SLICING_UE_CHANNEL_H
