// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-interference-model.h"

#include "slicing-radio-environment.h"

#include "ns3/slicing-compat.h"
#include "ns3/slicing-error.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

namespace
{

bool
HaveSameRbgs(const Site& a, const Site& b)
{
    return std::all_of(DIRECTIONS.begin(), DIRECTIONS.end(), [&](Direction direction) {
        const Site::Band& first = a.GetSetup().bands[direction];
        const Site::Band& second = b.GetSetup().bands[direction];
        return first.rbs == second.rbs && first.rbgSize == second.rbgSize &&
               first.rbWidth == second.rbWidth;
    });
}

} // namespace

TypeId
InterferenceModel::AddAttributes(TypeId tid, InterferenceModel RadioEnvironment::*part)
{
    return tid
        .AddAttribute(
            "Interferers",
            "How many of the other sites, nearest first, a UE hears and disturbs, "
            "each with all its sectors.",
            UintegerValue(18),
            UntilSealed(MakePartAccessor<UintegerValue>(part, &InterferenceModel::m_interferers)),
            MakeUintegerChecker<uint32_t>())
        .AddAttribute(
            "Interference",
            "Wideband spreads what a cell sends over the band; ByRbg lets it fall on "
            "the RBGs in use.",
            ChoiceValue<Kind>(WIDEBAND),
            UntilSealed(MakePartAccessor<ChoiceValue<Kind>>(part, &InterferenceModel::m_kind)),
            MakeEnumChecker(WIDEBAND, "Wideband", BY_RBG, "ByRbg"))
        .AddAttribute(
            "DownlinkLoad",
            "A fixed share of its RBs with which each gNB disturbs the others; -1 "
            "takes what it sends.",
            DoubleValue(-1),
            UntilSealed(MakePartAccessor<DoubleValue>(part, &InterferenceModel::m_downlinkLoad)),
            MakeDoubleChecker<double>(-1, 1))
        .AddAttribute("InterferencePeriod",
                      "The span over which a cell's load is averaged.",
                      TimeValue(MilliSeconds(10)),
                      MakePartAccessor<TimeValue>(part, &InterferenceModel::m_period),
                      MakeTimeChecker(MicroSeconds(1), Days(365)));
}

void
InterferenceModel::Validate() const
{
    if (m_downlinkLoad < 0 && m_downlinkLoad != -1)
    {
        Fail("DownlinkLoad is a share from 0 to 1, or -1 to take what is sent");
    }
    if (m_interferers == 0 && (m_kind == BY_RBG || m_downlinkLoad > 0))
    {
        Fail("with no Interferers, there is no Interference ByRbg and no DownlinkLoad");
    }
}

bool
InterferenceModel::Connect(const std::vector<Site*>& sites, Nanos now)
{
    const bool neighbours = sites.size() > 1 && m_interferers > 0;
    for (Site* site : sites)
    {
        if (IsByRbg() && !HaveSameRbgs(*site, *sites.front()))
        {
            Fail("Interference ByRbg needs the same RBs and RBGs in all gNBs");
        }
        site->SetCoupling({neighbours, neighbours && IsByRbg(), m_downlinkLoad});
    }
    if (!neighbours || std::exchange(m_running, true))
    {
        return false;
    }
    m_start = m_lastUpdate = now;
    return true;
}

Nanos
InterferenceModel::GetLatestUpdate() const
{
    // The first spans double from 1 ms, so that a run does not begin with a period of silence.
    return m_lastUpdate + std::max<Nanos>(1000000, m_lastUpdate - m_start);
}

void
InterferenceModel::Update(const std::vector<Site*>& sites, Nanos end)
{
    Site::UpdateInterference(sites, end - std::exchange(m_lastUpdate, end));
}

} // namespace ns3::slicing
