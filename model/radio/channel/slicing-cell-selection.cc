// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-cell-selection.h"

#include "slicing-decibels.h"
#include "slicing-radio-environment.h"

#include "ns3/boolean.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

TypeId
CellSelection::AddAttributes(TypeId tid, CellSelection RadioEnvironment::*part)
{
    return tid
        .AddAttribute("Handover",
                      "Whether UEs start in the cell that they hear best, and change to a "
                      "better one as they move.",
                      BooleanValue(true),
                      MakePartAccessor<BooleanValue>(part, &CellSelection::m_on),
                      MakeBooleanChecker())
        .AddAttribute(
            "HandoverMargin",
            "By how many dB another gNB must be the better one: the hysteresis of event A3.",
            DoubleValue(3),
            MakePartAccessor<DoubleValue>(part, &CellSelection::m_margin),
            MakeDoubleChecker<double>(0, 100))
        .AddAttribute("TimeToTrigger",
                      "For how long another gNB must be the better one, in all samples of the "
                      "UE's paths.",
                      TimeValue(MilliSeconds(480)),
                      MakePartAccessor<TimeValue>(part, &CellSelection::m_timeToTrigger),
                      MakeTimeChecker(Seconds(0), Seconds(100)));
}

std::vector<CellSelection::Neighbour>
CellSelection::FindBetter(const UeChannel& ue, double margin, Nanos now) const
{
    std::vector<Neighbour> better;
    const double toBeat = ue.m_site->GetDownlinkPower() * ue.m_gain * FromDecibels(margin);
    for (const auto& [site, gain] : ue.GetInterferers())
    {
        if (const double power = site->GetDownlinkPower() * gain; m_on && power > toBeat)
        {
            better.push_back({site, power, now});
        }
    }
    std::stable_sort(better.begin(), better.end(), [](const Neighbour& a, const Neighbour& b) {
        return a.power > b.power;
    });
    return better;
}

bool
CellSelection::Offer(UeChannel& ue, const std::vector<Neighbour>& better, Nanos since)
{
    const Site* own = ue.m_site;
    for (auto neighbour = better.begin(); neighbour != better.end() && ue.m_site == own;
         ++neighbour)
    {
        if (neighbour->since <= since)
        {
            neighbour->site->GetSetup().takeOver(ue);
        }
    }
    return ue.m_site != own;
}

void
CellSelection::SelectFirst(UeChannel& ue)
{
    ue.m_selecting = true;
    Offer(ue, FindBetter(ue, 0, 0), 0);
    ue.m_selecting = false;
}

void
CellSelection::Measure(UeChannel& ue, Nanos now)
{
    auto better = FindBetter(ue, m_margin, now);
    if (const auto before = m_better.extract(ue.GetId()))
    {
        for (Neighbour& neighbour : better)
        {
            for (const Neighbour& earlier : before.mapped())
            {
                neighbour.since = earlier.site == neighbour.site ? earlier.since : neighbour.since;
            }
        }
    }
    if (!better.empty() && !Offer(ue, better, now - m_timeToTrigger.GetNanoSeconds()))
    {
        m_better[ue.GetId()] = std::move(better);
    }
}

std::vector<uint32_t>
CellSelection::GetPending() const
{
    std::vector<uint32_t> ids;
    ids.reserve(m_better.size());
    for (const auto& [id, better] : m_better)
    {
        ids.push_back(id);
    }
    return ids;
}

void
CellSelection::Forget(uint32_t id)
{
    m_better.erase(id);
}

} // namespace ns3::slicing
