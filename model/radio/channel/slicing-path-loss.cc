// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-path-loss.h"

#include "slicing-radio-environment.h"

#include "ns3/boolean.h"
#include "ns3/constant-position-mobility-model.h"
#include "ns3/double.h"
#include "ns3/object-factory.h"
#include "ns3/pointer.h"
#include "ns3/slicing-compat.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-part-accessor.h"
#include "ns3/slicing-sealed.h"
#include "ns3/slicing-seed.h"

#include <algorithm>

namespace ns3::slicing
{

namespace
{

constexpr int64_t LOSS_STREAMS = 30;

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
        .AddAttribute(
            "PathLoss",
            "Free space, or a scenario of TR 38.901.",
            ChoiceValue<PathLossKind>(FREE_SPACE),
            UntilSealed(MakePartAccessor<ChoiceValue<PathLossKind>>(part, &PathLoss::m_kind)),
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
                      "is drawn by the scenario's rule, and changes as the UE moves.",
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
    return 1 + LOSS_STREAMS;
}

void
PathLoss::Prepare()
{
    if (m_ready)
    {
        return;
    }
    const int64_t lossStream = m_stream < 0 ? -1 : m_stream + 1;
    if (m_model)
    {
        if (m_stream >= 0 && m_model->AssignStreams(lossStream) > LOSS_STREAMS)
        {
            Fail("the LossModel takes more than ", LOSS_STREAMS, " random streams");
        }
    }
    else if (m_kind == FREE_SPACE)
    {
        m_ownModel =
            CreateObjectWithAttributes<FriisPropagationLossModel>("Frequency",
                                                                  DoubleValue(m_frequency));
        m_image = CreateObject<ConstantPositionMobilityModel>();
    }
    else
    {
        m_threeGpp = std::make_shared<ThreeGppPaths>(ThreeGppPaths::Settings{m_kind,
                                                                             m_frequency,
                                                                             m_lineOfSight,
                                                                             m_shadowing,
                                                                             DrawSeed(m_stream),
                                                                             lossStream});
    }
    m_ready = true;
}

Ptr<PropagationLossModel>
PathLoss::GetLossModel()
{
    Prepare();
    if (m_threeGpp && !m_ownModel)
    {
        m_ownModel = m_threeGpp->MakeLossModel();
    }
    return m_model ? m_model : m_ownModel;
}

void
PathLoss::Close()
{
    if (m_threeGpp)
    {
        m_threeGpp->Clear();
    }
}

double
PathLoss::AskModel(Ptr<MobilityModel> gnb, Ptr<MobilityModel> ue)
{
    // ns-3's models of TR 38.901 draw a path's shadowing anew on their second call.
    m_model->CalcRxPower(0, gnb, ue);
    const double power = m_model->CalcRxPower(0, gnb, ue);
    m_random = m_random || m_model->CalcRxPower(0, gnb, ue) != power;
    return -power;
}

PathSample
PathLoss::Sample(Ptr<MobilityModel> gnb,
                 const Vector& shift,
                 Ptr<MobilityModel> ue,
                 IndoorKind indoor)
{
    Prepare();
    PathSample path{};
    if (m_threeGpp)
    {
        path = m_threeGpp->Sample(gnb, shift, ue, indoor);
    }
    else if (indoor != NOT_INDOOR)
    {
        Fail("an Indoor UE needs a PathLoss of UMa, UMi or RMa, and no LossModel");
    }
    else if (m_model)
    {
        path.loss = AskModel(gnb, ue);
    }
    else
    {
        m_image->SetPosition(gnb->GetPosition() + shift);
        path.loss = -m_ownModel->CalcRxPower(0, m_image, ue);
    }
    // A path cannot amplify, as a formula may claim at no distance.
    path.loss = std::max(0.0, path.loss);
    return path;
}

} // namespace ns3::slicing
