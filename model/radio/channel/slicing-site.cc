// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-site.h"

#include "slicing-ue-channel.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

void
UpdateInterference(const std::vector<Site*>& sites, Nanos span)
{
    auto load = [span](const Site* site, Direction direction, uint64_t rbs) {
        return std::min(1.0,
                        static_cast<double>(rbs) /
                            (site->rbsPerNano[direction] * static_cast<double>(span)));
    };
    for (auto* site : sites)
    {
        site->meanDownlinkPower =
            load(site, DOWNLINK, std::exchange(site->downlinkRbs, 0)) * site->power[DOWNLINK];
        site->uplinkInterference = 0;
        ++site->version;
    }
    for (auto* site : sites)
    {
        for (auto* ue : site->transmitters)
        {
            double power =
                site->power[UPLINK] * load(site, UPLINK, std::exchange(ue->uplinkRbs, 0));
            for (const auto& [other, gain] : ue->GetInterferers())
            {
                other->uplinkInterference += power * gain;
            }
        }
        site->transmitters.clear();
    }
}

} // namespace ns3::slicing
