// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-site.h"

#include "slicing-decibels.h"
#include "slicing-ue-channel.h"

#include "ns3/slicing-error.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

void
BandFigure::Clear()
{
    whole = 0;
    std::fill(byRbg.begin(), byRbg.end(), 0);
}

void
Site::Configure(Setup setup)
{
    if (m_tilt != 0 && m_antennaRows == 1)
    {
        Fail("a Tilt steers the beam of several AntennaRows, and there is one");
    }
    if (m_bearing != 0 && !m_antenna)
    {
        Fail("a Bearing needs an Antenna");
    }
    m_tiltSine = std::sin(DegreesToRadians(m_tilt));
    constexpr double thermalNoise = -174; // dBm/Hz
    m_setup = std::move(setup);
    for (auto direction : DIRECTIONS)
    {
        const Band& band = m_setup.bands[direction];
        m_noise[direction] = FromDecibels(thermalNoise + band.noiseFigure) * band.rbWidth;
    }
    m_downlinkPower = FromDecibels(m_setup.bands[DOWNLINK].txPower) / m_setup.bands[DOWNLINK].rbs;
    m_ueMaxPower = FromDecibels(m_setup.bands[UPLINK].txPower);
}

double
Site::GetUplinkPower(double gain) const
{
    return std::min(m_ueMaxPower,
                    FromDecibels(m_p0) * m_setup.bands[UPLINK].rbWidth / 180e3 *
                        std::pow(gain, -m_alpha));
}

void
Site::AddTransmitter(UeChannel* ue)
{
    m_transmitters.push_back(ue);
}

void
Site::RemoveTransmitter(UeChannel* ue)
{
    m_transmitters.erase(std::find(m_transmitters.begin(), m_transmitters.end(), ue));
}

double
Site::GetAntennaGain(const Angles& direction) const
{
    const double inclination = direction.GetInclination();
    const double element =
        m_antenna ? FromDecibels(m_antenna->GetGainDb(
                        Angles(direction.GetAzimuth() - DegreesToRadians(m_bearing), inclination)))
                  : 1;
    // The array factor of the weights of TR 38.901 equation 7.3-1.
    const double half = M_PI_2 * (std::cos(inclination) + m_tiltSine);
    const double rows = m_antennaRows;
    const double sine = std::sin(half);
    const double field = std::abs(sine) < 1e-9 ? rows : std::sin(rows * half) / sine;
    return element * field * field / rows;
}

void
Site::SetCoupling(const Coupling& coupling)
{
    m_coupling = coupling;
    if (coupling.byRbg)
    {
        m_downlinkRbs.byRbg.resize(m_setup.bands[DOWNLINK].GetRbgs());
        m_meanDownlinkPower.byRbg.resize(m_setup.bands[DOWNLINK].GetRbgs());
        m_uplinkInterference.byRbg.resize(m_setup.bands[UPLINK].GetRbgs());
    }
    if (coupling.hasNeighbours && coupling.downlinkLoad >= 0)
    {
        SetDownlinkLoad(
            {coupling.downlinkLoad,
             std::vector(m_downlinkRbs.byRbg.size(), static_cast<float>(coupling.downlinkLoad))});
    }
}

void
Site::Count(BandFigure& count, Direction direction, double rbs, uint64_t rbgs) const
{
    count.whole += rbs;
    if (!m_coupling.byRbg)
    {
        return;
    }
    const Band& band = m_setup.bands[direction];
    count.byRbg.resize(band.GetRbgs());
    auto width = [&](uint32_t rbg) {
        return rbgs == 0 || (rbgs >> rbg & 1) != 0 ? band.GetRbsOf(rbg) : 0;
    };
    uint32_t all = 0;
    for (uint32_t rbg = 0; rbg < count.byRbg.size(); ++rbg)
    {
        all += width(rbg);
    }
    NS_ASSERT_MSG(all > 0, "a grant lies outside the band");
    for (uint32_t rbg = 0; rbg < count.byRbg.size(); ++rbg)
    {
        count.byRbg[rbg] += static_cast<float>(rbs * width(rbg) / all);
    }
}

void
Site::TurnIntoLoad(BandFigure& count, Direction direction, Nanos span) const
{
    const Band& band = m_setup.bands[direction];
    const double slots = band.slotsPerNano * static_cast<double>(span);
    count.whole = std::min(1.0, count.whole / (band.rbs * slots));
    for (uint32_t rbg = 0; rbg < count.byRbg.size(); ++rbg)
    {
        count.byRbg[rbg] =
            std::min(1.0F, count.byRbg[rbg] / static_cast<float>(band.GetRbsOf(rbg) * slots));
    }
}

void
Site::SetDownlinkLoad(const BandFigure& load)
{
    m_load[DOWNLINK] = load.whole;
    m_meanDownlinkPower.Clear();
    m_meanDownlinkPower.Add(load, m_downlinkPower);
}

void
Site::UpdateInterference(const std::vector<Site*>& sites, Nanos span)
{
    for (auto* site : sites)
    {
        if (site->m_coupling.downlinkLoad < 0)
        {
            site->TurnIntoLoad(site->m_downlinkRbs, DOWNLINK, span);
            site->SetDownlinkLoad(site->m_downlinkRbs);
        }
        site->m_downlinkRbs.Clear();
        site->TurnIntoLoad(site->m_uplinkRbs, UPLINK, span);
        site->m_load[UPLINK] = std::exchange(site->m_uplinkRbs.whole, 0);
        site->m_uplinkInterference.Clear();
        ++site->m_version;
    }
    for (auto* site : sites)
    {
        for (auto* ue : site->m_transmitters)
        {
            BandFigure& sent = ue->GetUplinkRbs();
            site->TurnIntoLoad(sent, UPLINK, span);
            for (const auto& [other, gain] : ue->GetInterferers())
            {
                other->m_uplinkInterference.Add(sent, ue->GetUplinkPower() * gain);
            }
            sent.Clear();
        }
        site->m_transmitters.clear();
    }
}

} // namespace ns3::slicing
