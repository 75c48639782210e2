// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-site.h"

#include "slicing-decibels.h"
#include "slicing-ue-channel.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

void
Site::Configure(Setup setup)
{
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
Site::GetLoad(Direction direction, double rbs, Nanos span) const
{
    const Band& band = m_setup.bands[direction];
    return std::min(1.0, rbs / (band.rbs * band.slotsPerNano * static_cast<double>(span)));
}

void
Site::UpdateInterference(const std::vector<Site*>& sites, Nanos span)
{
    for (auto* site : sites)
    {
        site->m_meanDownlinkPower =
            site->GetLoad(DOWNLINK, std::exchange(site->m_downlinkRbs, 0), span) *
            site->m_downlinkPower;
        site->m_uplinkInterference = 0;
        ++site->m_version;
    }
    for (auto* site : sites)
    {
        for (auto* ue : site->m_transmitters)
        {
            const double power =
                ue->GetUplinkPower() * site->GetLoad(UPLINK, ue->TakeUplinkRbs(), span);
            for (const auto& [other, gain] : ue->GetInterferers())
            {
                other->m_uplinkInterference += power * gain;
            }
        }
        site->m_transmitters.clear();
    }
}

} // namespace ns3::slicing
