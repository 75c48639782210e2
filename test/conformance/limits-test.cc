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
        {{"Cell.UplinkP0=-80.5"}, "UplinkP0"},
        {{"Cell.UplinkAlpha=0.2"}, "UplinkAlpha"},
        {{"Cell.BlockErrors=Sionna"}, "BlockErrors"},
        {{"Cell.Antenna=ns3::CosineAntennaModel"}, "Antenna; leave it out"},
        {{"Cell.MiniSlotSymbols=2"}, "MiniSlotSymbols"},
        {{"Cell.RbgScheduling=true"}, "RbgScheduling"},
        {{"Radio.Fading=true", "Radio.DelayProfile=Flat"}, "DelayProfile"},
        {{"Radio.Fading=true", "Radio.ReceiveAntennas=4"}, "ReceiveAntennas above 2"},
        {{"Radio.Fading=true",
          "Cell.Pattern=DSU",
          "Cell.ControlSymbols=1",
          "Cell.SpecialSlot=13:0:1"},
         "ReceiveAntennas above 1"},
        {{"Layout.Cells=3", "Layout.Sectors=3"}, "Sectors"},
        {{"Layout.Cells=7", "Layout.WrapAround=true"}, "WrapAround"},
        {{"Radio.PathLoss=UMa", "Slice.video.Ues.IndoorShare=0.8"}, "IndoorShare"},
        {{"Slice.video.Aqm=CoDel"}, "Aqm"},
        {{"Slice.video.Repetitions=2"}, "Repetitions"},
        {{"Slice.video.SemiPersistentPeriod=5ms"}, "SemiPersistentPeriod"},
        {{"Slice.video.Ues.Weight=2"}, "Weight"},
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

TEST(NrLimits, NoteWhatIsUsedInPlaceOfAServicesDefaults)
{
    using testing::HasSubstr;
    EXPECT_THAT(
        Checked("reference-cell", {}).notes,
        testing::UnorderedElementsAre(HasSubstr("BlerTarget of the service of slice 'URLLC'"),
                                      HasSubstr("'eMBB' uses RLC's unacknowledged"),
                                      HasSubstr("'mMTC' uses RLC's unacknowledged")));
    EXPECT_THAT(Checked("reference-cell", {"Cell.Mcs=10", "Cell.Bler=0"}).notes,
                testing::IsEmpty());
}

TEST(NrLimits, LetTheFastCellBeCalibrated)
{
    // As in the nr-match of release 0.1.0.
    EXPECT_THAT(Checked("nr-match", {"Cell.SinrGap=4.75"}).notes,
                testing::Contains(testing::HasSubstr("SinrGap is for the fast cell")));
}

} // namespace

} // namespace ns3::slicing
