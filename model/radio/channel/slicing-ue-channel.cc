// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ue-channel.h"

#include "slicing-decibels.h"

#include "ns3/simulator.h"
#include "ns3/slicing-error.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::slicing
{

UeChannel::UeChannel(Object& owner)
    : m_owner(owner)
{
}

void
UeChannel::Validate() const
{
    if (m_sinrTrace && m_cqiTrace)
    {
        Fail("a UE has both a Sinr and a Cqi; set one");
    }
    if (HasTrace())
    {
        GetTrace()->Validate();
    }
}

const float*
UeChannel::GetSubbandSinrs(Direction direction, Nanos time)
{
    m_subbandSinrs[direction] = static_cast<float>(GetSinr(direction, time));
    return &m_subbandSinrs[direction];
}

double
UeChannel::GetMeanSinr(Direction direction)
{
    if (HasTrace())
    {
        return ReadTrace(Simulator::Now().GetNanoSeconds());
    }
    UpdateMeans();
    return m_mean[direction];
}

double
UeChannel::GetCouplingLoss() const
{
    return -ToDecibels(m_gain);
}

void
UeChannel::Disturb(Direction direction, const Occupancy& occupancy)
{
    if (direction == DOWNLINK)
    {
        m_site->OccupyDownlink(occupancy.rbs * occupancy.symbolShare);
        return;
    }
    const double rbs = std::min<double>(occupancy.rbs, m_site->GetUeMaxPower() / m_uplinkPower) *
                       occupancy.symbolShare;
    if (m_uplinkRbs == 0 && rbs > 0)
    {
        m_site->AddTransmitter(this);
    }
    m_uplinkRbs += rbs;
}

double
UeChannel::TakeUplinkRbs()
{
    return std::exchange(m_uplinkRbs, 0);
}

void
UeChannel::SetPaths(double gain, std::vector<Path> interferers)
{
    m_gain = gain;
    m_uplinkPower = m_site->GetUplinkPower(gain);
    if (!HasTrace())
    {
        m_fullPowerRbs = m_site->GetUeMaxPower() / m_uplinkPower;
    }
    m_interferers = std::move(interferers);
    m_version = STALE;
}

void
UeChannel::UpdateMeans()
{
    PerDirection<double> interference{0, m_site->GetUplinkInterference()};
    for (const auto& [other, gain] : m_interferers)
    {
        interference[DOWNLINK] += other->GetMeanDownlinkPower() * gain;
    }
    const PerDirection<double> power{m_site->GetDownlinkPower(), m_uplinkPower};
    for (auto direction : DIRECTIONS)
    {
        m_mean[direction] =
            power[direction] * m_gain / (m_site->GetNoise(direction) + interference[direction]);
    }
    m_version = m_site->GetVersion();
}

double
UeChannel::ReadTrace(Nanos time)
{
    auto step = static_cast<uint64_t>(std::max<Nanos>(0, time) / m_tracePeriod.GetNanoSeconds());
    auto& [key, sinr] = m_samples[step % m_samples.size()];
    if (key != step + 1)
    {
        // Only steps with traffic are read, so each has dice of its own: the channel must not
        // depend on the agent.
        Dice dice(m_traceSeed);
        dice.random = Random(m_traceSeed, step);
        const double value = GetTrace()->Roll(step, dice);
        key = step + 1;
        sinr = m_sinrTrace   ? FromDecibels(std::clamp(value, -100.0, 100.0))
               : value < 0.5 ? 0
                             : m_site->GetSetup().sinrOfCqi[std::lround(std::min(value, 15.0))];
    }
    return sinr;
}

} // namespace ns3::slicing
