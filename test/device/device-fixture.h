// SPDX-License-Identifier: GPL-2.0-only

#ifndef DEVICE_FIXTURE_H
#define DEVICE_FIXTURE_H

#include "radio-fixture.h"

#include "ns3/ipv4.h"
#include "ns3/slicing-core-helper.h"
#include "ns3/slicing-flow-monitor-helper.h"
#include "ns3/slicing-traffic-helper.h"

namespace ns3::slicing
{

/// Cells of 51 RBs as net devices, with a server behind them.
class DeviceTest : public RadioTest
{
  protected:
    /// \param rbs the quota of each slice, which is named by its id
    Watched& AddGnb(const std::vector<double>& rbs,
                    const Settings& settings = Ideal(),
                    const Settings& slice = {})
    {
        m_slicing.SetCellAttribute("ResourceBlocks", StringValue("51"));
        for (const auto& setting : settings)
        {
            m_slicing.SetCellAttribute(setting.name, *setting.value);
        }
        m_slicing.SetAgent(CreateObject<FixedAgent>());
        m_gnbs.Add(m_slicing.InstallGnbs(NodeAt({200.0 * m_gnbs.GetN(), 0, 10})));
        auto& cell = m_cells.emplace_back(m_slicing.GetControllers().back());
        if (cell.gnb->HasBackhaulLimit())
        {
            // Some packets are then in a queue disc or on its link, where the gNB cannot count
            // them.
            cell.controller->TraceDisconnectWithoutContext(
                "Frame",
                MakeCallback(&Watched::CountPackets, &cell));
        }
        for (double quota : rbs)
        {
            cell.AddSlice(quota, slice);
        }
        return cell;
    }

    /// \return the device of a new node, at home in the nearest cell
    Ptr<NetDevice> AddPhone(SliceId slice, double x = 50, double speed = 0)
    {
        return m_slicing.InstallUes(NodeAt({x, 0, 1.5}, speed), std::to_string(slice)).Get(0);
    }

    /// Sends traffic between the server and a UE.
    void Stream(Ptr<NetDevice> ue,
                Direction direction,
                const Settings& traffic,
                const TrafficHelper& helper = TrafficHelper())
    {
        helper.Install(m_server, ue->GetNode(), Traffic(direction, traffic, m_stream += 10));
    }

    static uint64_t Received(Ptr<Node> node)
    {
        return TrafficHelper().GetSink(node)->GetTotalRx();
    }

    static Ipv4Address AddressOf(Ptr<Node> node)
    {
        return node->GetObject<Ipv4>()->GetAddress(1, 0).GetLocal();
    }

    SlicingHelper m_slicing;
    NetDeviceContainer m_gnbs;
    Ptr<Node> m_server = CreateObject<Node>();
    SliceFlowMonitorHelper m_monitor;
};

/// \return the settings of so many packets of 1000 B of payload
inline Settings
Burst(int packets, const char* interval = "1ms")
{
    return {{"Interval", interval},
            {"PacketSize", "1000"},
            {"MaxMessages", std::to_string(packets)}};
}

} // namespace ns3::slicing

#endif // DEVICE_FIXTURE_H
