// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-gates.h"

namespace ns3::slicing
{

void
Gate::Set(bool Gate::*condition, bool value)
{
    this->*condition = value;
    for (const auto& application : applications)
    {
        application->SetEnabled(uePresent && sliceActive && connected);
    }
}

Gates::Gates(Controller& controller)
{
    controller.TraceConnectWithoutContext("SliceAdmitted",
                                          MakeBoundCallback(&SetSliceActive, m_gates, true));
    controller.TraceConnectWithoutContext("SliceLeft",
                                          MakeBoundCallback(&SetSliceActive, m_gates, false));
}

std::shared_ptr<Gate>
Gates::Install(const TrafficHelper& traffic, Ptr<Node> server, const PlacedUe& ue)
{
    auto gate = (*m_gates)[ue.slice].emplace_back(std::make_shared<Gate>());
    for (const auto& source : ue.sources)
    {
        gate->applications.push_back(
            traffic.Install(server, ue.mobility->GetObject<Node>(), source));
    }
    return gate;
}

void
Gates::SetSliceActive(std::shared_ptr<BySlice> gates,
                      bool active,
                      SliceId id,
                      Ptr<const Slice> /* slice */)
{
    for (const auto& gate : (*gates)[id])
    {
        gate->Set(&Gate::sliceActive, active);
    }
}

} // namespace ns3::slicing
