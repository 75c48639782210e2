// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-allocation.h"

namespace ns3::slicing
{

bool
Capacity::Limits(Resource resource) const
{
    return PerResource<bool>{rb[DOWNLINK] > 0,
                             rb[UPLINK] > 0,
                             processing > 0,
                             bufferBytes > 0,
                             backhaulBps > 0}[resource];
}

} // namespace ns3::slicing
