// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-fading-model.h"

#include "slicing-radio-environment.h"

#include "ns3/boolean.h"
#include "ns3/simulator.h"
#include "ns3/slicing-compat.h"
#include "ns3/slicing-error.h"
#include "ns3/uinteger.h"

#include <algorithm>

namespace ns3::slicing
{

TypeId
FadingModel::AddAttributes(TypeId tid, FadingModel RadioEnvironment::*part)
{
    using M = FadingModel;
    return tid
        .AddAttribute("Fading",
                      "Whether the path to the serving gNB fades.",
                      BooleanValue(false),
                      UntilSealed(MakePartAccessor<BooleanValue>(part, &M::m_on)),
                      MakeBooleanChecker())
        .AddAttribute("DelayProfile",
                      "For fading: a tapped delay line of TR 38.901, or Flat. Auto is TDL-D where "
                      "that report's path loss has a line of sight outdoors and RicianK is 0, and "
                      "otherwise TDL-C.",
                      ChoiceValue<DelayProfile>(PROFILE_BY_SIGHT),
                      UntilSealed(MakePartAccessor<ChoiceValue<DelayProfile>>(part, &M::m_profile)),
                      MakeEnumChecker(PROFILE_BY_SIGHT,
                                      "Auto",
                                      TDL_A,
                                      "TDL-A",
                                      TDL_B,
                                      "TDL-B",
                                      TDL_C,
                                      "TDL-C",
                                      TDL_D,
                                      "TDL-D",
                                      TDL_E,
                                      "TDL-E",
                                      FLAT_PROFILE,
                                      "Flat"))
        .AddAttribute("DelaySpread",
                      "The RMS delay spread of the profile; 0 takes 363 ns under UMa, 129 ns under "
                      "UMi, 37 ns under RMa, and otherwise 100 ns.",
                      TimeValue(Seconds(0)),
                      UntilSealed(MakePartAccessor<TimeValue>(part, &M::m_delaySpread)),
                      MakeTimeChecker(Seconds(0), MicroSeconds(10)))
        .AddAttribute("ReceiveAntennas",
                      "For fading: the antennas of each UE and gNB, which fade independently and "
                      "whose SINRs add up.",
                      UintegerValue(2),
                      UntilSealed(MakePartAccessor<UintegerValue>(part, &M::m_antennas)),
                      MakeUintegerChecker<uint32_t>(1, FastFading::MAX_ANTENNAS))
        .AddAttribute("Doppler",
                      "The largest Doppler shift in Hz; 0 takes it from a UE's speed at each "
                      "sample of its paths, and at least 3 km/h.",
                      DoubleValue(0),
                      UntilSealed(MakePartAccessor<DoubleValue>(part, &M::m_doppler)),
                      MakeDoubleChecker<double>(0, 1e5))
        .AddAttribute("RicianK",
                      "The power of a direct path over that of the scattered ones; 0 adds none.",
                      DoubleValue(0),
                      UntilSealed(MakePartAccessor<DoubleValue>(part, &M::m_ricianK)),
                      MakeDoubleChecker<double>(0, 1e6));
}

void
FadingModel::Validate() const
{
    if (m_ricianK > 0 && (m_profile == TDL_D || m_profile == TDL_E))
    {
        Fail(
            "the DelayProfiles TDL-D and TDL-E have a direct path of their own; leave out RicianK");
    }
    if (m_profile == FLAT_PROFILE && !m_delaySpread.IsZero())
    {
        Fail("a Flat DelayProfile has no DelaySpread");
    }
}

double
FadingModel::GetDoppler(const Circumstances& now) const
{
    constexpr double walking = 3 / 3.6;
    constexpr double light = 299792458;
    return m_doppler > 0 ? m_doppler
                         : std::max(walking, now.speed) * now.pathLoss.GetFrequency() / light;
}

FadingTable::Shape
FadingModel::GetShape(Direction direction, const Circumstances& now) const
{
    // By PathLossKind: TR 38.901's nominal spread (table 7.7.3-1), and its normal ones at 2 GHz
    // (table 7.7.3-2).
    constexpr std::array spreads{100e-9, 363e-9, 129e-9, 37e-9};
    const Site::Band& band = now.site.GetSetup().bands[direction];
    return {m_profile != PROFILE_BY_SIGHT  ? m_profile
            : now.direct && m_ricianK == 0 ? TDL_D
                                           : TDL_C,
            m_delaySpread.IsZero() ? spreads.at(now.pathLoss.GetKind())
                                   : static_cast<double>(m_delaySpread.GetNanoSeconds()) / 1e9,
            m_ricianK,
            band.rbs,
            band.rbgSize,
            band.rbWidth};
}

FastFading
FadingModel::Make(Random random, Direction direction, const Circumstances& now) const
{
    if (m_profile == FLAT_PROFILE)
    {
        return {random, m_antennas, GetDoppler(now), m_ricianK};
    }
    return {random, m_antennas, GetDoppler(now), FadingTable::Get(GetShape(direction, now))};
}

void
FadingModel::Update(FastFading& fading, Direction direction, const Circumstances& now) const
{
    fading.SetDoppler(GetDoppler(now), Simulator::Now().GetNanoSeconds());
    if (const auto shape = GetShape(direction, now);
        fading.GetTable() && !(fading.GetTable()->GetShape() == shape))
    {
        fading.SetTable(FadingTable::Get(shape));
    }
}

} // namespace ns3::slicing
