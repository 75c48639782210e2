// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-path-loss.h"

#include "slicing-radio-environment.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/node.h"
#include "ns3/object-factory.h"
#include "ns3/pointer.h"
#include "ns3/slicing-compat.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-part-accessor.h"
#include "ns3/slicing-sealed.h"
#include "ns3/three-gpp-propagation-loss-model.h"

#include <cmath>
#include <utility>

namespace ns3::slicing
{

namespace
{

constexpr int64_t CONDITION_STREAMS = 8;
constexpr int64_t LOSS_STREAMS = 23;

} // namespace

TypeId
PathLoss::AddAttributes(TypeId tid, PathLoss RadioEnvironment::*part)
{
    return tid
        .AddAttribute("Frequency",
                      "The carrier frequency in Hz.",
                      DoubleValue(3.5e9),
                      UntilSealed(MakePartAccessor<DoubleValue>(part, &PathLoss::m_frequency)),
                      MakeDoubleChecker<double>(500e6, 100e9))
        .AddAttribute("PathLoss",
                      "Free space, or a scenario of TR 38.901.",
                      ChoiceValue<Kind>(FREE_SPACE),
                      UntilSealed(MakePartAccessor<ChoiceValue<Kind>>(part, &PathLoss::m_kind)),
                      MakeEnumChecker(FREE_SPACE,
                                      "FreeSpace",
                                      URBAN_MACRO,
                                      "UMa",
                                      URBAN_MICRO,
                                      "UMi",
                                      RURAL_MACRO,
                                      "RMa"))
        .AddAttribute("LineOfSight",
                      "For TR 38.901: if true, every path is in line of sight; if false, that "
                      "is drawn by the scenario's rule.",
                      BooleanValue(false),
                      UntilSealed(MakePartAccessor<BooleanValue>(part, &PathLoss::m_lineOfSight)),
                      MakeBooleanChecker())
        .AddAttribute(
            "Shadowing",
            "For TR 38.901: whether to add its shadowing, which is correlated over distance.",
            BooleanValue(true),
            UntilSealed(MakePartAccessor<BooleanValue>(part, &PathLoss::m_shadowing)),
            MakeBooleanChecker())
        .AddAttribute("LossModel",
                      "Any ns-3 propagation loss model, in place of PathLoss.",
                      PointerValue(),
                      UntilSealed(MakePartAccessor<PointerValue>(part, &PathLoss::m_model)),
                      MakePointerChecker<PropagationLossModel>());
}

int64_t
PathLoss::ReserveStreams(int64_t stream)
{
    m_stream = stream;
    return CONDITION_STREAMS + LOSS_STREAMS;
}

template <typename Loss, typename Condition>
void
PathLoss::MakeThreeGppModel()
{
    m_condition = CreateObject<Condition>();
    if (m_lineOfSight)
    {
        m_condition = CreateObject<AlwaysLosChannelConditionModel>();
    }
    auto loss = CreateObjectWithAttributes<Loss>("Frequency",
                                                 DoubleValue(m_frequency),
                                                 "ShadowingEnabled",
                                                 BooleanValue(m_shadowing));
    loss->SetChannelConditionModel(m_condition);
    m_model = loss;
}

Ptr<PropagationLossModel>
PathLoss::GetLossModel()
{
    if (std::exchange(m_ready, true))
    {
        return m_model;
    }
    if (!m_model)
    {
        switch (m_kind)
        {
        case FREE_SPACE:
            m_model =
                CreateObjectWithAttributes<FriisPropagationLossModel>("Frequency",
                                                                      DoubleValue(m_frequency));
            break;
        case URBAN_MACRO:
            MakeThreeGppModel<ThreeGppUmaPropagationLossModel, ThreeGppUmaChannelConditionModel>();
            break;
        case URBAN_MICRO:
            MakeThreeGppModel<ThreeGppUmiStreetCanyonPropagationLossModel,
                              ThreeGppUmiStreetCanyonChannelConditionModel>();
            break;
        case RURAL_MACRO:
            if (m_frequency > 30e9)
            {
                Fail("PathLoss RMa is defined up to a Frequency of 30 GHz");
            }
            MakeThreeGppModel<ThreeGppRmaPropagationLossModel, ThreeGppRmaChannelConditionModel>();
            break;
        }
    }
    if (m_stream >= 0 && m_condition)
    {
        m_condition->AssignStreams(m_stream);
    }
    if (m_stream >= 0 && m_model->AssignStreams(m_stream + CONDITION_STREAMS) > LOSS_STREAMS)
    {
        Fail("the LossModel takes more than ", LOSS_STREAMS, " random streams");
    }
    return m_model;
}

double
PathLoss::GetGain(const Site& site, const UeChannel& ue)
{
    if (!site.GetMobility() || !ue.GetMobility())
    {
        Fail("a ",
             site.GetMobility() ? "UE" : "gNB",
             " has no mobility model; install one, or give the UE a Sinr or Cqi trace");
    }
    auto model = GetLossModel();
    if (m_condition)
    {
        // ns-3's TR 38.901 models crash, or give no number, without these.
        for (const auto& end : {site.GetMobility(), ue.GetMobility()})
        {
            if (!end->GetObject<Node>() || end->GetPosition().z <= 1)
            {
                Fail("TR 38.901 path loss needs each gNB and UE on a node, and more than 1 m above "
                     "the ground");
            }
        }
    }
    // A path cannot amplify, as a formula may claim at no distance.
    return std::pow(10,
                    std::min(0.0, model->CalcRxPower(0, site.GetMobility(), ue.GetMobility())) /
                        10);
}

bool
PathLoss::IsRandom(const Site& site, const UeChannel& ue)
{
    if (m_condition)
    {
        return false;
    }
    const double first = GetGain(site, ue);
    return GetGain(site, ue) != first;
}

} // namespace ns3::slicing
