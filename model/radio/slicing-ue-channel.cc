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
        interference[DOWNLINK] += other->downlinkLoad * other->power[DOWNLINK] * gain;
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
    // A step is drawn once, so that a report and a transmission agree about a random law too.
    auto step = static_cast<uint64_t>(std::max<Nanos>(0, time) / tracePeriod.GetNanoSeconds());
    auto& [key, sinr] = m_samples[step % m_samples.size()];
    if (key != step + 1)
    {
        key = step + 1;
        sinr = sinrTrace ? std::pow(10, std::clamp(sinrTrace->Draw(step), -100.0, 100.0) / 10)
                         : site->sinrOfCqi[static_cast<std::size_t>(
                               std::min(15.0, cqiTrace->DrawWhole(step)))];
    }
    return sinr;
}

} // namespace ns3::slicing
