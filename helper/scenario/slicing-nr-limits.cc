// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-nr-limits.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/slicing-attributes.h"
#include "ns3/slicing-gnb.h"
#include "ns3/slicing-ue-schedulers.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

namespace
{

using Names = std::set<std::string>;

/// The attributes of a Gnb that are handed on to 5G-LENA, besides those of every PacketCell.
const Names CELL_KEYS{"Numerology",
                      "Bandwidth",
                      "Pattern",
                      "TxPower",
                      "UeTxPower",
                      "UplinkP0",
                      "UplinkAlpha",
                      "NoiseFigure",
                      "UeNoiseFigure",
                      "McsTable",
                      "Mcs",
                      "ReferenceMcs",
                      "Bler",
                      "DecodingDelay",
                      "HarqProcesses",
                      "ControlSymbols",
                      "SpecialSlot"};

/// What users tune so that the fast cell agrees with 5G-LENA, which has its own in their place.
const Names CALIBRATION_KEYS{"BlockHeader", "UplinkBlockHeader", "SinrGap"};

/// The attributes of a Slice that ask for a mechanism which 5G-LENA lacks.
const Names FAST_SLICE_KEYS{"Aqm", "ConfiguredGrantRbs", "SemiPersistentPeriod", "Repetitions"};

const Names RADIO_KEYS{"Frequency",
                       "PathLoss",
                       "LineOfSight",
                       "Shadowing",
                       "LossModel",
                       "Fading",
                       "ReceiveAntennas",
                       "Handover"};

constexpr double BLER_TARGET = 0.1;

template <typename... Parts>
[[noreturn]] void
Refuse(const std::string& place, const Parts&... parts)
{
    Fail(place, ": the nr model cannot honour ", parts...);
}

std::string
TextOf(const Object& object, const std::string& name)
{
    const auto checker = RequireAttribute(object.GetInstanceTypeId(), name).checker;
    const auto value = checker->Create();
    object.GetAttribute(name, *value);
    return value->SerializeToString(checker);
}

/// \return the keys of a table, but for those that have the value which describes 5G-LENA
Names
FindUnmatched(const ObjectSpec& spec, const Object& match, const Names& honoured)
{
    const auto object = spec.CreateObject();
    Names names;
    for (const auto& name : spec.GetNames())
    {
        if (!honoured.count(name) && !LookUpAttribute(PacketCell::GetTypeId(), name) &&
            TextOf(*object, name) != TextOf(match, name))
        {
            names.insert(name);
        }
    }
    return names;
}

[[noreturn]] void
RefuseValue(const ObjectSpec& spec, const std::string& name, const Object& match)
{
    if (GetPointee(*RequireAttribute(spec.type, name).checker))
    {
        Refuse(spec.place, name, "; leave it out");
    }
    Refuse(spec.place,
           name,
           " = ",
           TextOf(*spec.CreateObject(), name),
           "; leave it out, or set it to ",
           TextOf(match, name));
}

bool
SliceHasTraffic(const SlicePlan& plan, Direction direction)
{
    bool found = direction == DOWNLINK && plan.slice.Create<Slice>()->demand;
    for (const auto& group : plan.groups)
    {
        for (const auto& traffic : group.traffic)
        {
            found |= traffic.source.Create<Source>()->GetDirection() == direction;
        }
    }
    return found;
}

void
CheckPattern(const std::string& place, const RadioParameters& radio)
{
    if (radio.pattern == "FDD" && radio.controlSymbols != 2)
    {
        Refuse(place, "ControlSymbols other than 2 under FDD");
    }
    if ((radio.pattern + radio.pattern).find("DU") != std::string::npos)
    {
        Refuse(place, "a Pattern with no S between a D and a U");
    }
    if (radio.pattern != "FDD" &&
        (radio.controlSymbols != 1 ||
         (radio.pattern.find('S') != std::string::npos && radio.specialSlot != "13:0:1")))
    {
        Refuse(place,
               "this Pattern unless ControlSymbols = 1 and SpecialSlot = \"13:0:1\", which "
               "describe its TDD slots");
    }
}

void
CheckCell(Scenario& scenario, const Gnb& gnb)
{
    const ObjectSpec& spec = scenario.cell;
    const auto match = LoadScenario("nr-match").cell.CreateObject();
    for (const auto& name : FindUnmatched(spec, *match, CELL_KEYS))
    {
        if (!CALIBRATION_KEYS.count(name))
        {
            RefuseValue(spec, name, *match);
        }
        scenario.notes.push_back(
            spec.place + ": " + name +
            " is for the fast cell; 5G-LENA has its own headers and block errors");
    }
    if (gnb.GetParameters().mcsTable == 3)
    {
        Refuse(spec.place, "McsTable = 3; 5G-LENA has tables 1 and 2");
    }
    if (gnb.GetParameters().bler > 0)
    {
        Refuse(spec.place, "a fixed Bler other than 0");
    }
    if (const double p0 = ReadAttribute<DoubleValue>(gnb, "UplinkP0");
        p0 != std::round(p0) || p0 < -126)
    {
        Refuse(spec.place, "this UplinkP0; it takes whole dBm, from -126");
    }
    if (const double alpha = ReadAttribute<DoubleValue>(gnb, "UplinkAlpha");
        alpha > 0 && alpha < 0.4)
    {
        Refuse(spec.place, "this UplinkAlpha; it takes 0, or 0.4 to 1");
    }
    CheckPattern(spec.place, gnb.GetParameters());
}

void
CheckRadio(const Scenario& scenario, const RadioParameters& radio)
{
    const auto defaults = CreateObject<RadioEnvironment>();
    if (const auto names = FindUnmatched(scenario.radio, *defaults, RADIO_KEYS); !names.empty())
    {
        RefuseValue(scenario.radio, *names.begin(), *defaults);
    }
    const auto environment = scenario.radio.CreateObject();
    if (ReadAttribute<BooleanValue>(*environment, "Fading"))
    {
        // 5G-LENA also sends from each antenna that a bandwidth part receives on.
        const bool sharesPart = radio.pattern != "FDD" && HasTraffic(scenario, DOWNLINK) &&
                                HasTraffic(scenario, UPLINK);
        if (ReadAttribute<UintegerValue>(*environment, "ReceiveAntennas") > (sharesPart ? 1 : 2))
        {
            Refuse(scenario.radio.place,
                   sharesPart ? "ReceiveAntennas above 1 under TDD with traffic in both directions"
                              : "ReceiveAntennas above 2");
        }
    }
}

void
CheckUes(const SlicePlan& plan, const Scenario& scenario)
{
    const bool handover = ReadAttribute<BooleanValue>(*scenario.radio.CreateObject(), "Handover");
    for (const auto& group : plan.groups)
    {
        if (!group.channel.attributes.empty())
        {
            Refuse(group.channel.place,
                   "a UE's ",
                   group.channel.attributes.front().name,
                   "; it computes each UE's channel, and treats UEs alike");
        }
        if (group.ues->indoorShare > 0)
        {
            Refuse(plan.slice.place, "an IndoorShare above 0");
        }
        if (group.ues->speed > 0 && scenario.layout->cells > 1 && handover)
        {
            Refuse(plan.slice.place,
                   "the Handover of UEs with a Speed; set Handover = false in [Radio]");
        }
    }
}

void
CheckSlice(const SlicePlan& plan, const RadioParameters& radio, Scenario& scenario)
{
    const auto slice = plan.slice.Create<Slice>();
    const auto& place = plan.slice.place;
    const auto given = plan.slice.GetNames();
    const auto defaults = CreateObject<Slice>();
    for (const auto& name : FAST_SLICE_KEYS)
    {
        if (TextOf(*slice, name) != TextOf(*defaults, name))
        {
            RefuseValue(plan.slice, name, *defaults);
        }
    }
    const TypeId order = slice->scheduler->GetInstanceTypeId();
    if (order != scenario.slices.front().slice.Create<Slice>()->scheduler->GetInstanceTypeId() ||
        (order != RoundRobinScheduler::GetTypeId() &&
         order != ProportionalFairScheduler::GetTypeId()))
    {
        Refuse(place,
               "the Scheduler of slice '",
               slice->name,
               "'; all slices need the same, round robin or proportional fair");
    }
    if (SliceHasTraffic(plan, UPLINK) && slice->GetUplinkAccess() != SCHEDULING_REQUEST)
    {
        Refuse(place,
               "the UplinkAccess of slice '",
               slice->name,
               "'; set UplinkAccess = \"SchedulingRequest\"");
    }
    if (slice->GetBlerTarget() != BLER_TARGET)
    {
        if (given.count("BlerTarget"))
        {
            Refuse(place, "a BlerTarget other than ", BLER_TARGET);
        }
        if (radio.mcs < 0)
        {
            scenario.notes.push_back(place + ": 5G-LENA aims at 10% block errors, not at the " +
                                     "BlerTarget of the service of slice '" + slice->name + "'");
        }
    }
    if (slice->GetRlcMode() == ACKNOWLEDGED_MODE && radio.bler != 0)
    {
        scenario.notes.push_back(place + ": under nr, slice '" + slice->name +
                                 "' uses RLC's unacknowledged mode, and loses what HARQ gives up");
    }
    CheckUes(plan, scenario);
}

} // namespace

bool
HasTraffic(const Scenario& scenario, Direction direction)
{
    return std::any_of(scenario.slices.begin(),
                       scenario.slices.end(),
                       [direction](const auto& plan) { return SliceHasTraffic(plan, direction); });
}

void
CheckForNr(Scenario& scenario)
{
    if (scenario.layout->sectors > 1 || scenario.layout->wrapAround ||
        scenario.layout->staggerFirstRb)
    {
        Refuse(scenario.name, "the Sectors, WrapAround or StaggerFirstRb of [Layout]");
    }
    if (scenario.core->rate.GetBitRate() > 0)
    {
        Refuse(scenario.name, "the Rate of [Core]");
    }
    const auto gnb = scenario.cell.Create<Gnb>();
    CheckCell(scenario, *gnb);
    CheckRadio(scenario, gnb->GetParameters());
    for (const auto& plan : scenario.slices)
    {
        CheckSlice(plan, gnb->GetParameters(), scenario);
    }
}

} // namespace ns3::slicing
