// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PACKET_PORT_H
#define SLICING_PACKET_PORT_H

#include "ns3/packet.h"
#include "ns3/slicing-source.h"

namespace ns3::slicing
{

/// Where the packets of a UE come out of the radio. The slot model has none.
class PacketPort
{
  public:
    virtual ~PacketPort() = default;

    /// \param time of the delivery, which is after the present
    virtual void Deliver(Ptr<Packet> packet, Direction direction, Nanos time) = 0;
    virtual void Drop(Ptr<const Packet> packet, Direction direction) = 0;
    /// Marks a queued packet as having met congestion. \return false if it is not ECN-capable
    virtual bool MarkCongestion(Ptr<Packet> packet) = 0;
    /// The UE has changed cell. \param resume when the new one can serve it
    virtual void NotifyHandover(Nanos resume) = 0;
};

/// An IP packet in the radio. It is segmented by counting bytes, so it and its tags stay whole.
struct Sdu
{
    Nanos arrival;
    uint32_t bytes;
    uint32_t id{0};       //!< by which its source knows it
    Ptr<Packet> packet{}; //!< null on the slot model
    Ptr<Source> source{}; //!< on the slot model, if that wants to know of the delivery
};

} // namespace ns3::slicing

#endif // SLICING_PACKET_PORT_H
