// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_GNB_NET_DEVICE_H
#define SLICING_GNB_NET_DEVICE_H

#include "slicing-ue-net-device.h"

#include "ns3/channel.h"
#include "ns3/slicing-controller.h"
#include "ns3/slicing-gnb.h"

#include <boost/container_hash/hash.hpp>

#include <unordered_map>

namespace ns3::slicing
{

/// A gNB's device and those of the UEs whose home it is: one IP subnet.
class CellChannel : public Channel
{
  public:
    static TypeId GetTypeId();

    std::size_t GetNDevices() const override
    {
        return devices.size();
    }

    Ptr<NetDevice> GetDevice(std::size_t index) const override
    {
        return devices.at(index);
    }

    std::vector<NetDevice*> devices; //!< the gNB's is the first
};

/// A gNB's radio interface. It finds a packet's UE by the destination, or by its route's gateway.
class GnbNetDevice : public RadioNetDevice
{
  public:
    static TypeId GetTypeId();
    GnbNetDevice();

    /// \param controller its cell is a Gnb
    void SetController(Ptr<Controller> controller);

    Ptr<Controller> GetController() const
    {
        return m_controller;
    }

    Ptr<Gnb> GetGnb() const
    {
        return m_gnb;
    }

    /// Called by UeNetDevice::SetHome.
    void AddUe(Ptr<UeNetDevice> device);

    /// Lets FindUe find a UE, also one whose home is another cell.
    void LearnAddresses(UeNetDevice& device);

    /// \return the device of a gNB, or null if it has none
    static GnbNetDevice* Find(const Gnb* gnb);

    /// \return the UE that has the address, or through which the node routes it, or null
    UeNetDevice* FindUe(const IpBytes& address);

    /// Notes a packet that has left a BackhaulQueueDisc, and is metered already.
    void Expect(uint64_t uid, const BackhaulPacket& waiting);

    Ptr<Channel> GetChannel() const override;

  protected:
    void DoDispose() override;
    bool Transmit(Ptr<Packet> packet, const FlowKey& key) override;

  private:
    /// \return the gNB of this node whose backhaul a UE's packet has crossed; this one if none
    GnbNetDevice* FindEntrance(const Packet& packet, const PathSwitch& path);
    /// \return what the backhaul knows of the packet, if it was expected
    std::optional<BackhaulPacket> TakeExpected(const Packet& packet);
    UeNetDevice* FindKnownUe(const IpBytes& address) const;

    Ptr<Controller> m_controller;
    Ptr<Gnb> m_gnb;
    Ptr<CellChannel> m_channel;
    std::unordered_map<IpBytes, UeNetDevice*, boost::hash<IpBytes>> m_ues;
    std::size_t m_learnt{1}; //!< the channel's devices whose addresses have been read
    Time m_lastSearch{Time::Min()};
    std::deque<std::pair<uint64_t, BackhaulPacket>> m_expected;
};

} // namespace ns3::slicing

#endif // SLICING_GNB_NET_DEVICE_H
