// SPDX-License-Identifier: GPL-2.0-only

// What the nr model refuses. The check needs no 5G-LENA.

#include "scenario-fixture.h"

#include "ns3/slicing-nr-limits.h"

namespace ns3::slicing
{

namespace
{

Scenario
Checked(const std::string& name, Texts overrides)
{
    overrides.insert(overrides.begin(), {"Run.Model=slot", "Agent.Type=static"});
    auto scenario = LoadScenario(name, overrides);
    CheckForNr(scenario);
    return scenario;
}

TEST(NrLimits, NameWhatCannotBeHonoured)
{
    const std::pair<Texts, std::string> cases[]{
        {{"Cell.Layers=2"}, "Layers = 2"},
        {{"Cell.BackhaulRate=10Mbps"}, "BackhaulRate"},
        {{"Cell.BufferSize=1000"}, "BufferSize"},
        {{"Cell.UplinkResourceBlocks=10"}, "UplinkResourceBlocks"},
        {{"Cell.RequestPeriod=5ms"}, "RequestPeriod"},
        {{"Cell.Bler=0.1"}, "Bler"},
        {{"Cell.McsTable=3"}, "McsTable"},
        {{"Cell.ControlSymbols=3"}, "ControlSymbols"},
        {{"Cell.Pattern=DDDSU", "Cell.ControlSymbols=1"}, "SpecialSlot"},
        {{"Cell.Pattern=UD", "Cell.ControlSymbols=1"}, "no S between"},
        {{"Radio.Fading=true"}, "Fading"},
        {{"Core.Rate=1Gbps"}, "Rate of [Core]"},
        {{"Slice.video.Scheduler=RoundRobin"}, "Scheduler"},
        {{"Slice.video.BlerTarget=0.01"}, "BlerTarget"},
        {{"Slice.cameras.Service=mMTC"}, "UplinkAccess"},
        {{"Slice.video.Ues.Sinr=10"}, "Sinr"},
        {{"Slice.video.Ues.Speed=3", "Layout.Cells=2"}, "Handover"},
    };
    for (const auto& [overrides, name] : cases)
    {
        EXPECT_THAT([&overrides = overrides] { Checked("nr-match", overrides); },
                    testing::ThrowsMessage<Error>(
                        testing::AllOf(testing::HasSubstr("the nr model cannot honour"),
                                       testing::HasSubstr(name))));
    }
}

TEST(NrLimits, PassTheScenariosThatAreForEveryModel)
{
    for (const auto* name :
         {"default", "thesis-1", "thesis-2", "thesis-3", "reference-cell", "nr-match"})
    {
        EXPECT_NO_THROW(Checked(name, {})) << name;
    }
}

TEST(NrLimits, NoteAServicesErrorTarget)
{
    EXPECT_THAT(Checked("reference-cell", {}).notes,
                testing::ElementsAre(testing::HasSubstr("'URLLC'")));
    EXPECT_THAT(Checked("reference-cell", {"Cell.Mcs=10"}).notes, testing::IsEmpty());
}

} // namespace

} // namespace ns3::slicing
