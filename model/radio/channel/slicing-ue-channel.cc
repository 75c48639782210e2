// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ue-channel.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

void
UeChannel::SetPaths(double gain, std::vector<Path> interferers)
{
    m_gain = gain;
    m_interferers = std::move(interferers);
    m_version = STALE;
}

void
UeChannel::UpdateMeans()
{
    PerDirection<double> interference{0, site->uplinkInterference};
    for (const auto& [other, gain] : m_interferers)
    {
        interference[DOWNLINK] += other->meanDownlinkPower * gain;
    }
    for (auto direction : DIRECTIONS)
    {
        m_mean[direction] =
            site->power[direction] * m_gain / (site->noise[direction] + interference[direction]);
    }
    m_version = site->version;
}

double
UeChannel::ReadTrace(Nanos time)
{
    auto step = static_cast<uint64_t>(std::max<Nanos>(0, time) / tracePeriod.GetNanoSeconds());
    auto& [key, sinr] = m_samples[step % m_samples.size()];
    if (key != step + 1)
    {
        // Only steps with traffic are read, so each has dice of its own: the channel must not
        // depend on the agent.
        Dice dice(traceSeed);
        dice.random = Random(traceSeed, step);
        const double value = (sinrTrace ? sinrTrace : cqiTrace)->Roll(step, dice);
        key = step + 1;
        sinr = sinrTrace ? std::pow(10, std::clamp(value, -100.0, 100.0) / 10)
                         : site->sinrOfCqi[std::lround(std::clamp(value, 0.0, 15.0))];
    }
    return sinr;
}

} // namespace ns3::slicing
