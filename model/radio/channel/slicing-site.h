// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SITE_H
#define SLICING_SITE_H

#include "ns3/antenna-model.h"
#include "ns3/double.h"
#include "ns3/mobility-model.h"
#include "ns3/pointer.h"
#include "ns3/slicing-part-accessor.h"
#include "ns3/slicing-sealed.h"
#include "ns3/slicing-types.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <functional>
#include <vector>

namespace ns3::slicing
{

class UeChannel;

/// The part of a slot that a grant fills.
struct Occupancy
{
    uint32_t rbs;
    uint64_t rbgs{0};      //!< a bit for each of its RBGs; 0 if the grant has no place in the band
    double symbolShare{1}; //!< of the symbols that the slot has for its direction
};

/// A figure for the whole band and, if interference is by RBG, one for each RBG.
struct BandFigure
{
    double whole{0};
    std::vector<float> byRbg;

    /// Adds another times a factor. Both have the same RBGs.
    void Add(const BandFigure& other, double factor)
    {
        whole += factor * other.whole;
        for (std::size_t rbg = 0; rbg < byRbg.size(); ++rbg)
        {
            byRbg[rbg] += static_cast<float>(factor) * other.byRbg[rbg];
        }
    }

    void Clear();
};

/// A gNB as the RadioEnvironment sees it: its place, antenna and powers, and the interference that
/// it makes.
class Site
{
  public:
    /// One direction of the gNB's carrier.
    struct Band
    {
        uint32_t GetRbgs() const
        {
            return (rbs + rbgSize - 1) / rbgSize;
        }

        uint32_t GetRbsOf(uint32_t rbg) const
        {
            return std::min(rbgSize, rbs - rbg * rbgSize);
        }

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

    /// How a site and its neighbours disturb each other.
    struct Coupling
    {
        bool hasNeighbours{false};
        bool byRbg{false};
        double downlinkLoad{-1}; //!< in place of the measured one, unless it is negative
    };

    bool IsDirectional() const
    {
        return m_antenna || m_antennaRows > 1;
    }

    /// \return the linear gain towards a direction, which is given in the world's axes
    double GetAntennaGain(const Angles& direction) const;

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

    const Coupling& GetCoupling() const
    {
        return m_coupling;
    }

    void SetCoupling(const Coupling& coupling);

    /// \return a number that rises when interference changes
    uint64_t GetVersion() const
    {
        return m_version;
    }

    /// \return its power times its load
    const BandFigure& GetMeanDownlinkPower() const
    {
        return m_meanDownlinkPower;
    }

    const BandFigure& GetUplinkInterference() const
    {
        return m_uplinkInterference;
    }

    void OccupyDownlink(const Occupancy& occupancy)
    {
        Count(m_downlinkRbs, DOWNLINK, occupancy.rbs * occupancy.symbolShare, occupancy.rbgs);
    }

    void OccupyUplink(const Occupancy& occupancy)
    {
        m_uplinkRbs.whole += occupancy.rbs * occupancy.symbolShare;
    }

    /// \return the share of its RBs that it used before the last UpdateInterference
    double GetLoad(Direction direction) const
    {
        return m_load[direction];
    }

    /// Adds RBs to a count, spread evenly over the RBGs of a mask, or over all if that is 0.
    void Count(BandFigure& count, Direction direction, double rbs, uint64_t rbgs) const;

    /// Notes a UE that has sent since the last UpdateInterference.
    void AddTransmitter(UeChannel* ue);
    void RemoveTransmitter(UeChannel* ue);

    /// Turns what the sites and their UEs have sent over a span into the interference of the next.
    static void UpdateInterference(const std::vector<Site*>& sites, Nanos span);

  private:
    /// Turns a count of RBs over a span into the share that they fill.
    void TurnIntoLoad(BandFigure& count, Direction direction, Nanos span) const;
    void SetDownlinkLoad(const BandFigure& load);

    uint64_t m_version{0};
    Coupling m_coupling;
    BandFigure m_downlinkRbs;
    BandFigure m_uplinkRbs;
    PerDirection<double> m_load{};
    std::vector<UeChannel*> m_transmitters;
    BandFigure m_meanDownlinkPower;
    BandFigure m_uplinkInterference;

    Setup m_setup{};
    double m_downlinkPower{};
    double m_ueMaxPower{};
    PerDirection<double> m_noise{};
    Ptr<MobilityModel> m_mobility;
    Ptr<AntennaModel> m_antenna;
    uint32_t m_antennaRows{};
    double m_bearing{};
    double m_tilt{};
    double m_tiltSine{};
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
        .AddAttribute("Antenna",
                      "The antenna element, such as a ThreeGppAntennaModel; if unset, isotropic.",
                      PointerValue(),
                      UntilSealed(MakePartAccessor<PointerValue>(site, &Site::m_antenna)),
                      MakePointerChecker<AntennaModel>())
        .AddAttribute("AntennaRows",
                      "The elements above each other, half a wavelength apart, that form one beam.",
                      UintegerValue(1),
                      UntilSealed(MakePartAccessor<UintegerValue>(site, &Site::m_antennaRows)),
                      MakeUintegerChecker<uint32_t>(1, 64))
        .AddAttribute("Bearing",
                      "Where the Antenna points, in degrees from the x axis towards the y axis.",
                      DoubleValue(0),
                      UntilSealed(MakePartAccessor<DoubleValue>(site, &Site::m_bearing)),
                      MakeDoubleChecker<double>(-360, 360))
        .AddAttribute("Tilt",
                      "The degrees below the horizon at which the beam of the AntennaRows points.",
                      DoubleValue(0),
                      UntilSealed(MakePartAccessor<DoubleValue>(site, &Site::m_tilt)),
                      MakeDoubleChecker<double>(-90, 90))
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
