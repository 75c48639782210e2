// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-a3-event.h"

#include <algorithm>

namespace ns3::slicing
{

std::vector<Site*>
A3Event::Measure(const std::vector<UeChannel::Path>& neighbours,
                 double toBeat,
                 Nanos now,
                 Nanos timeToTrigger)
{
    std::vector<Better> better;
    for (const auto& path : neighbours)
    {
        if (const double power = path.site->GetDownlinkPower() * path.gain; power > toBeat)
        {
            const auto before =
                std::find_if(m_better.begin(), m_better.end(), [&path](const Better& b) {
                    return b.site == path.site;
                });
            better.push_back({path.site, power, before != m_better.end() ? before->since : now});
        }
    }
    std::stable_sort(better.begin(), better.end(), [](const Better& a, const Better& b) {
        return a.power > b.power;
    });
    m_better = std::move(better);

    std::vector<Site*> triggered;
    for (const Better& neighbour : m_better)
    {
        if (now - neighbour.since >= timeToTrigger)
        {
            triggered.push_back(neighbour.site);
        }
    }
    return triggered;
}

} // namespace ns3::slicing
