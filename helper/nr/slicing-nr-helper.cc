// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-nr-helper.h"

#include "ns3/nr-gnb-net-device.h"
#include "ns3/nr-ue-net-device.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-nr-scheduler.h"

namespace ns3::slicing
{

NrSlicingHelper::NrSlicingHelper()
    : CellHelper(NrCell::GetTypeId())
{
}

TypeId
NrSlicingHelper::GetSchedulerType(const std::string& kind)
{
    return NrSlicer::GetSchedulerType(kind);
}

void
NrSlicingHelper::InstallGnbs(const NetDeviceContainer& gnbs, PerDirection<uint8_t> parts)
{
    for (auto gnb = gnbs.Begin(); gnb != gnbs.End(); ++gnb)
    {
        auto cell = m_cell.Create<NrCell>();
        cell->SetGnb(*gnb, parts);
        Control(cell);
        m_cells[PeekPointer(*gnb)] = cell;
    }
}

void
NrSlicingHelper::InstallUes(const NetDeviceContainer& ues, const std::string& slice) const
{
    for (auto ue = ues.Begin(); ue != ues.End(); ++ue)
    {
        const auto device = DynamicCast<NrUeNetDevice>(*ue);
        const NetDevice* gnb = device ? PeekPointer(device->GetTargetGnb()) : nullptr;
        const auto cell = !gnb && m_cells.size() == 1 ? m_cells.begin() : m_cells.find(gnb);
        if (cell == m_cells.end())
        {
            Fail("a UE of slice '",
                 slice,
                 "' is attached to no sliced gNB; install the gNBs and attach the UEs first");
        }
        cell->second->Join(*ue, slice);
    }
}

} // namespace ns3::slicing
