// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-allocation.h"

#include <algorithm>

namespace ns3::slicing
{

void
Allocation::Erase(SliceId slice)
{
    m_requests.erase(slice);
    m_controls.erase(slice);
    m_admissions.erase(slice);
}

bool
Capacity::Limits(Resource resource) const
{
    return PerResource<bool>{rb[DOWNLINK] > 0,
                             rb[UPLINK] > 0,
                             processing > 0,
                             bufferBytes > 0,
                             backhaulBps > 0}[resource];
}

uint32_t
Capacity::NarrowestBand() const
{
    return rb[UPLINK] > 0 ? std::min(rb[DOWNLINK], rb[UPLINK]) : rb[DOWNLINK];
}

} // namespace ns3::slicing
