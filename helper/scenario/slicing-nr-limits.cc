// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-nr-limits.h"

#include "ns3/slicing-attributes.h"
#include "ns3/slicing-gnb.h"
#include "ns3/slicing-ue-schedulers.h"
#include "ns3/string.h"

#include <algorithm>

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

const Names RADIO_KEYS{"Frequency",
                       "PathLoss",
                       "LineOfSight",
                       "Shadowing",
                       "LossModel",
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

/// Refuses each key that is not handed on, unless it has the value that describes 5G-LENA.
void
CheckKeys(const ObjectSpec& spec, const Names& honoured, const Object& match)
{
    const auto object = spec.CreateObject();
    for (const auto& attribute : spec.attributes)
    {
        const auto& name = attribute.name;
        if (!honoured.count(name) && !LookUpAttribute(PacketCell::GetTypeId(), name) &&
            TextOf(*object, name) != TextOf(match, name))
        {
            Refuse(spec.place,
                   name,
                   " = ",
                   TextOf(*object, name),
                   "; leave it out, or set it to ",
                   TextOf(match, name));
        }
    }
}

void
CheckCell(const ObjectSpec& spec)
{
    CheckKeys(spec, CELL_KEYS, *LoadScenario("nr-match").cell.CreateObject());
    const auto gnb = spec.Create<Gnb>();
    if (gnb->GetParameters().mcsTable == 3)
    {
        Refuse(spec.place, "McsTable = 3; 5G-LENA has tables 1 and 2");
    }
    if (gnb->GetParameters().bler > 0)
    {
        Refuse(spec.place, "a fixed Bler other than 0");
    }
    if (gnb->GetParameters().pattern == "FDD" && gnb->GetParameters().controlSymbols != 2)
    {
        Refuse(spec.place, "ControlSymbols other than 2 under FDD");
    }
    if ((gnb->GetParameters().pattern + gnb->GetParameters().pattern).find("DU") !=
        std::string::npos)
    {
        Refuse(spec.place, "a Pattern with no S between a D and a U");
    }
    if (gnb->GetParameters().pattern != "FDD" &&
        (gnb->GetParameters().controlSymbols != 1 ||
         (gnb->GetParameters().pattern.find('S') != std::string::npos &&
          gnb->GetParameters().specialSlot != "13:0:1")))
    {
        Refuse(spec.place,
               "this Pattern unless ControlSymbols = 1 and SpecialSlot = \"13:0:1\", which "
               "describe its TDD slots");
    }
}

void
CheckSlice(const SlicePlan& plan, TypeId order, Scenario& scenario)
{
    const auto slice = plan.slice.Create<Slice>();
    const auto& place = plan.slice.place;
    if (slice->scheduler->GetInstanceTypeId() != order ||
        (order != RoundRobinScheduler::GetTypeId() &&
         order != ProportionalFairScheduler::GetTypeId()))
    {
        Refuse(place,
               "the Scheduler of slice '",
               slice->name,
               "'; all slices need the same, round robin or proportional fair");
    }
    if (HasTraffic(plan, UPLINK) && slice->GetUplinkAccess() != SCHEDULING_REQUEST)
    {
        Refuse(place,
               "the UplinkAccess of slice '",
               slice->name,
               "'; set UplinkAccess = \"SchedulingRequest\"");
    }
    if (slice->GetBlerTarget() != BLER_TARGET)
    {
        const auto& attributes = plan.slice.attributes;
        if (std::any_of(attributes.begin(), attributes.end(), [](const auto& attribute) {
                return attribute.name == "BlerTarget";
            }))
        {
            Refuse(place, "a BlerTarget other than ", BLER_TARGET);
        }
        if (scenario.cell.Create<Gnb>()->GetParameters().mcs < 0)
        {
            scenario.notes.push_back(place + ": 5G-LENA aims at 10% block errors, not at the " +
                                     "BlerTarget of the service of slice '" + slice->name + "'");
        }
    }

    const auto environment = scenario.radio.CreateObject();
    for (const auto& group : plan.groups)
    {
        if (!group.channel.attributes.empty())
        {
            Refuse(group.channel.place,
                   group.channel.attributes.front().name,
                   "; it computes each UE's channel");
        }
        if (group.ues->speed > 0 && scenario.layout->cells > 1 &&
            TextOf(*environment, "Handover") == "true")
        {
            Refuse(place, "the Handover of UEs with a Speed; set Handover = false in [Radio]");
        }
    }
}

} // namespace

bool
HasTraffic(const SlicePlan& plan, Direction direction)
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
CheckForNr(Scenario& scenario)
{
    CheckCell(scenario.cell);
    CheckKeys(scenario.radio, RADIO_KEYS, *CreateObject<RadioEnvironment>());
    if (scenario.core->rate.GetBitRate() > 0)
    {
        Refuse(scenario.name, "the Rate of [Core]");
    }
    const TypeId order =
        scenario.slices.front().slice.Create<Slice>()->scheduler->GetInstanceTypeId();
    for (const auto& plan : scenario.slices)
    {
        CheckSlice(plan, order, scenario);
    }
}

} // namespace ns3::slicing
