// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SITE_H
#define SLICING_SITE_H

#include "ns3/double.h"
#include "ns3/mobility-model.h"
#include "ns3/pointer.h"
#include "ns3/slicing-part-accessor.h"
#include "ns3/slicing-sealed.h"
#include "ns3/slicing-types.h"

#include <functional>
#include <vector>

namespace ns3::slicing
{

class UeChannel;

/// A gNB as the RadioEnvironment sees it: its place, its powers and the interference that it makes.
class Site
{
  public:
    /// One direction of the gNB's carrier.
    struct Band
    {
        uint32_t rbs;
        uint32_t rbgSize;    //!< the RBs of a subband; the last may have fewer
        double rbWidth;      //!< in Hz
        double slotsPerNano; //!< of those that carry the direction
        double txPower;      //!< in dBm: the gNB's, or the most that a UE has
        double noiseFigure;  //!< of the receiver, in dB
    };

    /// What the gNB tells its site.
    struct Setup
    {
        PerDirection<Band> bands;
        std::array<double, 16> sinrOfCqi; //!< linear
        /// Runs the slots that start before the present time.
        std::function<void()> catchUp;
        /// Takes over a UE that hears this site best, if the gNB can serve it.
        std::function<void(UeChannel&)> takeOver;
    };

    /// Adds the attributes to the TypeId of the class that holds a site.
    template <typename Owner>
    static TypeId AddAttributes(TypeId tid, Site Owner::*site);

    void Configure(Setup setup);

    const Setup& GetSetup() const
    {
        return m_setup;
    }

    Ptr<MobilityModel> GetMobility() const
    {
        return m_mobility;
    }

    void SetMobility(Ptr<MobilityModel> mobility)
    {
        m_mobility = mobility;
    }

    // For the channel layer. Powers are in mW per RB.

    double GetDownlinkPower() const
    {
        return m_downlinkPower;
    }

    /// \return all the power that a UE has, in mW
    double GetUeMaxPower() const
    {
        return m_ueMaxPower;
    }

    /// \return the power of a grant of one RB over a path of this gain (TS 38.213 clause 7.1.1)
    double GetUplinkPower(double gain) const;

    double GetNoise(Direction direction) const
    {
        return m_noise[direction];
    }

    bool HasNeighbours() const
    {
        return m_hasNeighbours;
    }

    void SetHasNeighbours(bool hasNeighbours)
    {
        m_hasNeighbours = hasNeighbours;
    }

    /// \return a number that rises when interference changes
    uint64_t GetVersion() const
    {
        return m_version;
    }

    /// \return its power times its load
    double GetMeanDownlinkPower() const
    {
        return m_meanDownlinkPower;
    }

    double GetUplinkInterference() const
    {
        return m_uplinkInterference;
    }

    void OccupyDownlink(double rbs)
    {
        m_downlinkRbs += rbs;
    }

    /// Notes a UE that has sent since the last UpdateInterference.
    void AddTransmitter(UeChannel* ue);
    void RemoveTransmitter(UeChannel* ue);

    /// Turns what the sites and their UEs have sent over a span into the interference of the next.
    static void UpdateInterference(const std::vector<Site*>& sites, Nanos span);

  private:
    /// \return the share of the band that so many RBs fill over a span
    double GetLoad(Direction direction, double rbs, Nanos span) const;

    uint64_t m_version{0};
    bool m_hasNeighbours{false};
    double m_downlinkRbs{0};
    std::vector<UeChannel*> m_transmitters;
    double m_meanDownlinkPower{0};
    double m_uplinkInterference{0};

    Setup m_setup{};
    double m_downlinkPower{};
    double m_ueMaxPower{};
    PerDirection<double> m_noise{};
    Ptr<MobilityModel> m_mobility;
    double m_p0{};
    double m_alpha{};
};

template <typename Owner>
TypeId
Site::AddAttributes(TypeId tid, Site Owner::*site)
{
    return tid
        .AddAttribute("Mobility",
                      "Where the gNB is.",
                      PointerValue(),
                      UntilSealed(MakePartAccessor<PointerValue>(site, &Site::m_mobility)),
                      MakePointerChecker<MobilityModel>())
        .AddAttribute("UplinkP0",
                      "Open-loop power control: the dBm that a UE sends in 180 kHz, before it "
                      "makes up for path loss.",
                      DoubleValue(-74),
                      UntilSealed(MakePartAccessor<DoubleValue>(site, &Site::m_p0)),
                      MakeDoubleChecker<double>(-202, 24))
        .AddAttribute(
            "UplinkAlpha",
            "Open-loop power control: the share of its path loss in dB that a UE makes up for.",
            DoubleValue(0.8),
            UntilSealed(MakePartAccessor<DoubleValue>(site, &Site::m_alpha)),
            MakeDoubleChecker<double>(0, 1));
}

} // namespace ns3::slicing

#endif // SLICING_SITE_H
