// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_UE_NET_DEVICE_H
#define SLICING_UE_NET_DEVICE_H

#include "slicing-net-device.h"
#include "slicing-path-switch.h"

#include "ns3/slicing-ue.h"

namespace ns3::slicing
{

class GnbNetDevice;

/**
 * A UE's interface. Its address is in the subnet of its home gNB for good. After a handover, a
 * PathSwitch makes its packets enter and leave the wired network at the serving gNB.
 */
class UeNetDevice : public RadioNetDevice, public PacketPort
{
  public:
    using ClassifyCallback = void (*)(Ptr<const Packet> packet,
                                      const FlowKey& key,
                                      Direction direction,
                                      uint32_t session);

    static TypeId GetTypeId();
    UeNetDevice();

    /// Attaches the UE, which has joined its default slice, to the gNB that becomes its home.
    void SetHome(Ptr<GnbNetDevice> home);

    Ptr<Ue> GetUe() const
    {
        return m_ue;
    }

    /// \return the gNB at which its packets enter and leave the wired network
    Ptr<GnbNetDevice> GetAnchor() const;

    PathSwitch& GetPathSwitch()
    {
        return m_pathSwitch;
    }

    /// Sends the flows with this port at either end through a slice. Earlier rules win.
    void MapPort(uint16_t port, const std::string& slice);
    /// Sends the packets with this DSCP through a slice. Earlier rules win.
    void MapDscp(uint8_t dscp, const std::string& slice);

    /**
     * \param time only the rules that had been made by then count
     * \return the UE's session for a flow: that of the first rule to match, or else the first
     */
    uint32_t Classify(const FlowKey& key, Time time = Time::Max()) const;
    /// As Classify, for a packet on its way: later fragments follow their first.
    uint32_t ClassifyPacket(const FlowKey& key, Direction direction);
    /// Tells the Classify trace source that a packet has entered a session.
    void NotifyClassified(Ptr<const Packet> packet,
                          const FlowKey& key,
                          Direction direction,
                          uint32_t session) const;
    /// Tells the CellDrop trace source of a drop that FlowMonitor has been told of.
    void NotifyCellDrop(Ptr<const Packet> packet) const;

    /// Hands a packet to the serving cell. \return false if the UE has none
    bool Submit(Ptr<Packet> packet, const FlowKey& key, Direction direction);

    Ptr<Channel> GetChannel() const override;
    void Deliver(Ptr<Packet> packet, Direction direction, Nanos time) override;
    void Drop(Ptr<const Packet> packet, Direction direction) override;
    bool MarkCongestion(Ptr<Packet> packet) override;
    void NotifyHandover(Nanos resume) override;

  protected:
    void DoDispose() override;
    bool Transmit(Ptr<Packet> packet, const FlowKey& key) override;

  private:
    struct Rule
    {
        bool byPort;
        uint16_t value;
        uint32_t session;
        Time since;
    };

    void SwitchPath();

    Ptr<Ue> m_ue;
    GnbNetDevice* m_home{nullptr};
    GnbNetDevice* m_anchor{nullptr};
    Time m_endMarkerTimeout;
    PathSwitch m_pathSwitch{*this};
    EventId m_switchEvent;
    TracedCallback<Ptr<const Packet>, const FlowKey&, Direction, uint32_t> m_classifyTrace;
    TracedCallback<Ptr<const Packet>> m_cellDropTrace;
    TracedCallback<Ptr<const Packet>> m_markTrace;
    std::vector<Rule> m_rules;
    PerDirection<uint32_t> m_lastSession{};
};

} // namespace ns3::slicing

#endif // SLICING_UE_NET_DEVICE_H
