// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_MESSAGE_SOURCE_H
#define SLICING_MESSAGE_SOURCE_H

#include "ns3/attribute.h"
#include "ns3/slicing-source.h"

namespace ns3::slicing
{

constexpr uint32_t MAX_PAYLOAD = 65507; //!< of a UDP datagram over IPv4

/// \return the checker of a Direction attribute: Downlink or Uplink
Ptr<const AttributeChecker> MakeDirectionChecker();

/// Cuts messages into packets. A subclass yields the messages.
class MessageSource : public Source
{
  public:
    /// A source that yields this many empty messages in a row has ended.
    static constexpr uint32_t MAX_SILENCE = 1 << 24;
    /// More packets than this within FLOOD_SPAN are an Error.
    static constexpr double FLOOD_PACKETS = 1e6;
    static constexpr double FLOOD_SPAN = 1e7;

    static TypeId GetTypeId();

    Arrival Next() final;

  protected:
    /// Times are nanoseconds with a fraction, so that rounding does not build up into a rate.
    struct Message
    {
        double time{0};
        double bytes{0};        //!< a whole number of bytes of payload, which may be 0
        uint32_t packetSize{1}; //!< the payload of each packet but the last
        double span{0};         //!< the time over which the packets are spread
    };

    /// Follows the last message.
    static const Message END;

  private:
    /// Called once, before the first message.
    virtual void Begin() = 0;
    virtual Message NextMessage() = 0;

    bool Refill();

    double m_time{0};
    double m_spacing{0};
    uint64_t m_left{0};
    uint32_t m_packetSize{0};
    bool m_begun{false};
    bool m_ended{false};
    double m_floodStart{0};
    double m_floodPackets{0};
};

} // namespace ns3::slicing

#endif // SLICING_MESSAGE_SOURCE_H
