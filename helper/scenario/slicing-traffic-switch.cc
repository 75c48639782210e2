// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-traffic-switch.h"

namespace ns3::slicing
{

void
TrafficSwitch::Set(bool TrafficSwitch::*condition, bool value)
{
    this->*condition = value;
    for (const auto& application : applications)
    {
        application->SetEnabled(uePresent && sliceActive && connected);
    }
}

TrafficSwitches::TrafficSwitches(Controller& controller)
{
    controller.TraceConnectWithoutContext("SliceAdmitted",
                                          MakeBoundCallback(&SetSliceActive, m_switches, true));
    controller.TraceConnectWithoutContext("SliceLeft",
                                          MakeBoundCallback(&SetSliceActive, m_switches, false));
}

std::shared_ptr<TrafficSwitch>
TrafficSwitches::Install(const TrafficHelper& traffic, Ptr<Node> server, const PlacedUe& ue)
{
    auto trafficSwitch = (*m_switches)[ue.slice].emplace_back(std::make_shared<TrafficSwitch>());
    for (const auto& source : ue.sources)
    {
        trafficSwitch->applications.push_back(
            traffic.Install(server, ue.mobility->GetObject<Node>(), source));
    }
    return trafficSwitch;
}

void
TrafficSwitches::SetSliceActive(std::shared_ptr<BySlice> switches,
                                bool active,
                                SliceId id,
                                Ptr<const Slice> /* slice */)
{
    for (const auto& trafficSwitch : (*switches)[id])
    {
        trafficSwitch->Set(&TrafficSwitch::sliceActive, active);
    }
}

} // namespace ns3::slicing
