// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_UE_NET_DEVICE_H
#define SLICING_UE_NET_DEVICE_H

#include "slicing-net-device.h"

#include "ns3/slicing-ue.h"

namespace ns3::slicing
{

class GnbNetDevice;

/**
 * A UE's interface. It belongs to the subnet of its home gNB for good: after a handover, the
 * serving cell carries its packets, but they enter and leave the wired network at the home gNB.
 */
class UeNetDevice : public RadioNetDevice, public PacketPort
{
  public:
    static TypeId GetTypeId();
    UeNetDevice();

    /// Attaches the UE, which has joined its default slice, to the gNB that becomes its home.
    void SetHome(Ptr<GnbNetDevice> home);

    Ptr<Ue> GetUe() const
    {
        return m_ue;
    }

    /// \return the IPv4 and IPv6 addresses that the node has given this interface
    std::vector<IpBytes> GetIpAddresses() const;

    /// Sends the flows with this port at either end through a slice. Earlier rules win.
    void MapPort(uint16_t port, const std::string& slice);
    /// Sends the packets with this DSCP through a slice. Earlier rules win.
    void MapDscp(uint8_t dscp, const std::string& slice);

    /// \return the UE's session for a flow: that of the first rule to match, or else the first
    uint32_t Classify(const FlowKey& key) const;
    /// As Classify, for a packet on its way: later fragments follow their first.
    uint32_t ClassifyPacket(const FlowKey& key, Direction direction);

    /// Hands a packet to the serving cell. \return false if the UE has none
    bool Submit(Ptr<Packet> packet, const FlowKey& key, Direction direction);

    Ptr<Channel> GetChannel() const override;
    void Deliver(Ptr<Packet> packet, Direction direction, Nanos time) override;
    void Drop(Ptr<const Packet> packet, Direction direction) override;

  protected:
    void DoDispose() override;
    bool Transmit(Ptr<Packet> packet, const FlowKey& key) override;

  private:
    struct Rule
    {
        bool byPort;
        uint16_t value;
        uint32_t session;
    };

    Ptr<Ue> m_ue;
    GnbNetDevice* m_home{nullptr};
    std::vector<Rule> m_rules;
    PerDirection<uint32_t> m_lastSession{};
};

} // namespace ns3::slicing

#endif // SLICING_UE_NET_DEVICE_H
