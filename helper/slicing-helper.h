// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_HELPER_H
#define SLICING_HELPER_H

#include "slicing-cell-helper.h"

#include "ns3/net-device-container.h"
#include "ns3/node-container.h"
#include "ns3/slicing-gnb-net-device.h"
#include "ns3/trace-helper.h"

#include <map>

namespace ns3::slicing
{

/**
 * Builds sliced cells as net devices: add slices, install gNBs, install UEs. All of its gNBs have
 * the same slices and share one RadioEnvironment. Nodes need their mobility models first.
 */
class SlicingHelper : public CellHelper,
                      public PcapHelperForDevice,
                      public AsciiTraceHelperForDevice
{
  public:
    SlicingHelper();

    Ptr<RadioEnvironment> GetEnvironment() const
    {
        return m_environment;
    }

    /// Makes each node a gNB, with a controller that starts with the simulation.
    NetDeviceContainer InstallGnbs(const NodeContainer& nodes);

    /**
     * Makes each node a UE whose packets go through the slice, unless a rule of its device says
     * otherwise. \param gnb the device of their home gNB; by default, the nearest to each
     */
    NetDeviceContainer InstallUes(const NodeContainer& nodes,
                                  const std::string& slice,
                                  Ptr<NetDevice> gnb = nullptr) const;

    /// \return the node of a UE of this helper, by its number in the cells' trace sources
    Ptr<Node> GetUeNode(uint32_t ue) const;

    /// Sends the UEs' flows that have this port at either end through a slice. Earlier rules win.
    static void MapPort(const NetDeviceContainer& ues, uint16_t port, const std::string& slice);
    /// The same for the packets with this DSCP.
    static void MapDscp(const NetDeviceContainer& ues, uint8_t dscp, const std::string& slice);

    /**
     * Moves a UE to another cell now, with its address and its queued packets. It stays where it is
     * if that cell has not admitted one of its slices.
     */
    static void Handover(Ptr<NetDevice> ue, Ptr<NetDevice> gnb);

    /// Seeds the channel and then the agents. \return the number of streams used
    int64_t AssignStreams(int64_t stream) const override;

  private:
    void EnablePcapInternal(std::string prefix,
                            Ptr<NetDevice> device,
                            bool promiscuous,
                            bool explicitFilename) override;
    void EnableAsciiInternal(Ptr<OutputStreamWrapper> stream,
                             std::string prefix,
                             Ptr<NetDevice> device,
                             bool explicitFilename) override;
    Ptr<GnbNetDevice> FindNearest(Ptr<MobilityModel> mobility) const;

    Ptr<RadioEnvironment> m_environment;
    std::vector<Ptr<GnbNetDevice>> m_gnbs;
    mutable std::map<uint32_t, Ptr<Node>> m_ueNodes; //!< by the UE's id
};

} // namespace ns3::slicing

#endif // SLICING_HELPER_H
