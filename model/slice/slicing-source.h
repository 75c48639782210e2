// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SOURCE_H
#define SLICING_SOURCE_H

#include "slicing-types.h"

#include "ns3/nstime.h"
#include "ns3/object.h"
#include "ns3/slicing-sealed.h"

#include <limits>

namespace ns3::slicing
{

/// The IPv4 and UDP headers, which a socket adds to a payload and the slot model adds by itself.
constexpr uint32_t HEADER_BYTES = 28;

/// The time of an arrival that does not come.
constexpr Nanos NEVER = std::numeric_limits<Nanos>::max();

/// One packet of a Source.
struct Arrival
{
    Nanos time;       //!< from the start of the source
    uint32_t payload; //!< bytes of UDP payload
};

/**
 * The packets of one UE in one direction, in order of time. An application sends them through a
 * socket, and the slot model hands them straight to a queue. A source knows nothing of the
 * simulator's clock or of the network, so its packets are the same for every agent and model.
 */
class Source : public Object, public Sealed
{
  public:
    static TypeId GetTypeId();

    /// Reads any files and checks the attributes, so that bad input is an Error before a run
    /// begins.
    virtual void Validate();

    /// \return the next packet, or one whose time is NEVER if there are no more
    virtual Arrival Next() = 0;

    virtual Direction GetDirection() const = 0;

    /// \return the number of streams used, starting at the given one
    virtual int64_t AssignStreams(int64_t stream) = 0;
};

} // namespace ns3::slicing

#endif // SLICING_SOURCE_H
