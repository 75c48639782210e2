// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-region.h"

namespace ns3::slicing
{

RbOrder::RbOrder(const Carrier& carrier, Direction direction, uint32_t firstRb)
    : m_all(GetFirstRbgs(carrier.Rbgs(direction)))
{
    const uint32_t band = carrier.Rbs(direction);
    for (uint32_t rb = 0; rb < band; ++rb)
    {
        m_order.push_back(static_cast<uint16_t>((firstRb + rb) % band));
        m_rbgs.push_back(uint64_t{1} << rb / carrier.RbgSize(direction));
    }
}

void
RbOrder::List(uint64_t rbgs, std::vector<uint16_t>& rbs) const
{
    std::copy_if(m_order.begin(), m_order.end(), std::back_inserter(rbs), [&](uint16_t rb) {
        return (m_rbgs[rb] & rbgs) != 0;
    });
}

void
RbOrder::List(const Placement& placement, bool inRbgs, std::vector<uint16_t>& rbs) const
{
    if (inRbgs)
    {
        return List(placement.rbgs, rbs);
    }
    for (uint32_t i = 0; i < placement.rbs; ++i)
    {
        rbs.push_back(static_cast<uint16_t>((placement.firstRb + i) % m_order.size()));
    }
}

} // namespace ns3::slicing
