// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_NET_DEVICE_H
#define SLICING_NET_DEVICE_H

#include "slicing-flow-key.h"

#include "ns3/mac48-address.h"
#include "ns3/net-device.h"
#include "ns3/node.h"
#include "ns3/traced-callback.h"

namespace ns3::slicing
{

/// What FlowMonitor finds at a device's TxQueue attribute. The queues themselves are in the Gnb.
class DropReporter : public Object
{
  public:
    static TypeId GetTypeId();

    TracedCallback<Ptr<const Packet>> drop;
};

/// What the devices of a gNB and of a UE have in common. They carry unicast IP packets, with no
/// ARP.
class RadioNetDevice : public NetDevice
{
  public:
    static TypeId GetTypeId();

    /// Hands a packet to the node at a later time, in the node's context.
    void ReceiveAt(Time time, Ptr<Packet> packet, Mac48Address from);

    /// Reports a packet that this device had sent as dropped.
    void NotifyDrop(Ptr<const Packet> packet)
    {
        m_dropReporter->drop(packet);
    }

    Mac48Address GetMacAddress() const
    {
        return m_address;
    }

    void SetIfIndex(uint32_t index) override
    {
        m_index = index;
    }

    uint32_t GetIfIndex() const override
    {
        return m_index;
    }

    void SetAddress(Address address) override
    {
        m_address = Mac48Address::ConvertFrom(address);
    }

    Address GetAddress() const override
    {
        return m_address;
    }

    bool SetMtu(uint16_t mtu) override;

    uint16_t GetMtu() const override
    {
        return m_mtu;
    }

    bool IsLinkUp() const override
    {
        return true;
    }

    void AddLinkChangeCallback(Callback<void> /* callback */) override
    {
    }

    bool IsBroadcast() const override
    {
        return true;
    }

    Address GetBroadcast() const override
    {
        return Mac48Address::GetBroadcast();
    }

    bool IsMulticast() const override
    {
        return true;
    }

    Address GetMulticast(Ipv4Address group) const override
    {
        return Mac48Address::GetMulticast(group);
    }

    Address GetMulticast(Ipv6Address group) const override
    {
        return Mac48Address::GetMulticast(group);
    }

    bool IsBridge() const override
    {
        return false;
    }

    bool IsPointToPoint() const override
    {
        return false;
    }

    bool Send(Ptr<Packet> packet, const Address& destination, uint16_t protocol) override;
    bool SendFrom(Ptr<Packet> packet,
                  const Address& source,
                  const Address& destination,
                  uint16_t protocol) override;

    Ptr<Node> GetNode() const override
    {
        return m_node;
    }

    void SetNode(Ptr<Node> node) override
    {
        m_node = node;
    }

    bool NeedsArp() const override
    {
        return false;
    }

    void SetReceiveCallback(ReceiveCallback callback) override
    {
        m_receive = callback;
    }

    void SetPromiscReceiveCallback(PromiscReceiveCallback callback) override
    {
        m_promiscuous = callback;
    }

    bool SupportsSendFrom() const override
    {
        return false;
    }

  protected:
    void DoInitialize() override;
    void DoDispose() override;

    /// Sends a unicast IP packet. \return false if it was dropped at once
    virtual bool Transmit(Ptr<Packet> packet, const FlowKey& key) = 0;

  private:
    void Receive(Ptr<Packet> packet, Mac48Address from);

    Ptr<Node> m_node;
    uint32_t m_index{0};
    uint16_t m_mtu{};
    Mac48Address m_address{Mac48Address::Allocate()};
    Ptr<DropReporter> m_dropReporter{CreateObject<DropReporter>()};
    TracedCallback<Ptr<const Packet>> m_sniffer;
    TracedCallback<Ptr<const Packet>> m_txTrace;
    TracedCallback<Ptr<const Packet>> m_rxTrace;
    ReceiveCallback m_receive;
    PromiscReceiveCallback m_promiscuous;
};

} // namespace ns3::slicing

#endif // SLICING_NET_DEVICE_H
