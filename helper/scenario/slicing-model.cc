// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-model.h"

#include "ns3/slicing-flow-monitor-helper.h"
#include "ns3/slicing-frame-cell.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(Model);
NS_OBJECT_ENSURE_REGISTERED(FrameModel);

TypeId
Model::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::Model").SetParent<Object>().SetGroupName("Slicing");
    return tid;
}

void
Model::Check(Scenario& /* scenario */) const
{
}

void
Model::Populate(const Scenario& /* scenario */,
                const std::vector<Ptr<Controller>>& /* controllers */,
                Presence& /* presence */)
{
}

SliceFlowMonitorHelper*
Model::GetFlowMonitor()
{
    return nullptr;
}

std::string
Model::GetFlowMonitorXml()
{
    std::ostringstream xml;
    if (const auto* monitor = GetFlowMonitor())
    {
        monitor->WriteXml(xml);
    }
    return xml.str();
}

TypeId
FrameModel::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::FrameModel")
                            .SetParent<Model>()
                            .SetGroupName("Slicing")
                            .AddConstructor<FrameModel>();
    return tid;
}

TypeId
FrameModel::GetCellType() const
{
    return FrameCell::GetTypeId();
}

Ptr<Cell>
FrameModel::AddCell(const Scenario& scenario, const Vector& /* position */)
{
    return scenario.cell.Create<Cell>();
}

} // namespace ns3::slicing
