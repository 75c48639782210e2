// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SOURCE_H
#define SLICING_SOURCE_H

#include "slicing-types.h"

#include "ns3/nstime.h"
#include "ns3/object.h"
#include "ns3/slicing-sealed.h"

#include <limits>
#include <string>

namespace ns3::slicing
{

/// The IPv4 and UDP headers, which a socket adds to a payload and the slot model adds by itself.
constexpr uint32_t HEADER_BYTES = 28;

/// The time of an arrival that does not come.
constexpr Nanos NEVER = std::numeric_limits<Nanos>::max();

/// The largest IP packet on the slot model, and the default of the net devices.
constexpr uint32_t DEFAULT_MTU = 1500;

struct QoeCounts;

/// One packet of a Source, or a time at which the source wants to be asked again.
struct Arrival
{
    /// The id of an arrival without a packet.
    static constexpr uint32_t WAKE_UP = std::numeric_limits<uint32_t>::max();

    Nanos time;       //!< from the start of the source
    uint32_t payload; //!< bytes of UDP payload
    uint32_t id{0};   //!< if not 0, the source is told what becomes of the packet
};

/// Calls take(bytes) for each IPv4 packet that a socket would make of an arrival.
template <typename Take>
void
ForEachIpPacket(const Arrival& arrival, Take take)
{
    if (arrival.id == Arrival::WAKE_UP)
    {
        return;
    }
    // Each fragment repeats the IPv4 header of 20 B.
    uint32_t bytes = arrival.payload + HEADER_BYTES;
    for (; bytes > DEFAULT_MTU; bytes -= DEFAULT_MTU - 20)
    {
        take(DEFAULT_MTU);
    }
    take(bytes);
}

/**
 * The packets of one UE in one direction, in order of time. An application sends them through a
 * socket, and the slot model hands them straight to a queue. A source knows nothing of the
 * simulator's clock. Unless it reacts to deliveries, its packets are the same for every agent.
 */
class Source : public Object, public Sealed
{
  public:
    static TypeId GetTypeId();

    /// Reads any files and checks the attributes, so that bad input is an Error before a run
    /// begins.
    virtual void Validate();

    /// \return after Validate, what the user should know of input that is left out; mostly nothing
    virtual std::string GetNote() const;

    /**
     * Is called at the time of the previous arrival, when all earlier deliveries have been told.
     * \return the next packet, or one whose time is NEVER if there are no more
     */
    virtual Arrival Next() = 0;

    /// Tells of the delivery of a packet with an id, at its time or a little before.
    virtual void NotifyDelivery(uint32_t id, Nanos delay);

    /// Tells that a packet with an id was not sent, because its UE or slice was absent.
    virtual void NotifyWithheld(uint32_t id);

    /// \return what the application's user has experienced so far; null if that is not measured
    virtual const QoeCounts* GetQoe() const;

    virtual Direction GetDirection() const = 0;

    /// \return the number of streams used, starting at the given one
    virtual int64_t AssignStreams(int64_t stream) = 0;
};

} // namespace ns3::slicing

#endif // SLICING_SOURCE_H
