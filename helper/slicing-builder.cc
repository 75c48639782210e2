// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-builder.h"

#include "ns3/log.h"
#include "ns3/pointer.h"
#include "ns3/uinteger.h"

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingBuilder");

void
PlaceGnb(Gnb& gnb, Ptr<RadioEnvironment> environment, Ptr<MobilityModel> mobility)
{
    gnb.SetAttribute("Environment", PointerValue(environment));
    gnb.GetSite().SetMobility(mobility);
}

void
ControlCell(Controller& controller, uint32_t id, Ptr<Cell> cell, Ptr<Agent> agent)
{
    controller.SetAttribute("CellId", UintegerValue(id));
    controller.SetCell(cell);
    controller.SetAgent(agent);
    NS_LOG_INFO("cell " << id << " is a " << cell->GetInstanceTypeId().GetName() << " of "
                        << controller.GetCapacity().rb[DOWNLINK] << " RBs, allocated by "
                        << (agent ? agent->GetName() : "the caller"));
}

void
PlaceUe(Ue& ue, Ptr<MobilityModel> mobility, const std::string& slice)
{
    ue.GetChannel().SetMobility(mobility);
    ue.Join(slice);
}

Ptr<GnbNetDevice>
InstallGnbDevice(Ptr<Node> node, Ptr<Controller> controller)
{
    auto device = CreateObject<GnbNetDevice>();
    device->SetController(controller);
    node->AddDevice(device);
    NS_LOG_INFO("node " << node->GetId() << " is the gNB of cell " << controller->GetCellId());
    return device;
}

void
InstallUeDevice(Ptr<Node> node, Ptr<UeNetDevice> device, Ptr<GnbNetDevice> home)
{
    device->SetHome(home);
    node->AddDevice(device);
    NS_LOG_INFO("node " << node->GetId() << " is a UE at home in cell "
                        << home->GetController()->GetCellId());
}

} // namespace ns3::slicing
