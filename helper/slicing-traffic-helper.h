// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TRAFFIC_HELPER_H
#define SLICING_TRAFFIC_HELPER_H

#include "ns3/application-container.h"
#include "ns3/node-container.h"
#include "ns3/object-factory.h"
#include "ns3/packet-sink.h"
#include "ns3/slicing-application.h"
#include "ns3/slicing-slice.h"

#include <set>

namespace ns3::slicing
{

/**
 * Installs traffic between a server and UEs that already have their addresses: an application on
 * whichever node sends, and a PacketSink on the other. However many helpers and flows there are, a
 * node has one sending socket, and one sink for each port.
 */
class TrafficHelper
{
  public:
    /// For the source of a service, with its defaults.
    explicit TrafficHelper(Service service = EMBB);
    /// \param sourceType the name of a Source, such as "ns3::slicing::CaptureSource"
    explicit TrafficHelper(const std::string& sourceType);

    /// Sets an attribute of the sources to be made.
    TrafficHelper& SetAttribute(const std::string& name, const AttributeValue& value);
    /// Sets the receiver's port, 5000 by default. Flows between two nodes differ only in this.
    TrafficHelper& SetPort(uint16_t port);
    TrafficHelper& SetTos(uint8_t tos);
    /// Takes IPv6 where a node has both kinds of address.
    TrafficHelper& PreferIpv6();
    /// Sets the server's interface that uplink traffic is sent to; by default its first.
    TrafficHelper& SetServerInterface(uint32_t interface);

    /// Gives each UE a source of its own. \return the sending applications, in the order of the UEs
    ApplicationContainer Install(Ptr<Node> server, const NodeContainer& ues) const;
    /**
     * As Install, in both directions. The two directions of a capture share their shift.
     * \return the downlink and then the uplink application of each UE
     */
    ApplicationContainer InstallBothWays(Ptr<Node> server, const NodeContainer& ues) const;
    /// Installs a source that the caller has made.
    Ptr<TrafficApplication> Install(Ptr<Node> server, Ptr<Node> ue, Ptr<Source> source) const;

    /// \return the sink at this helper's port of a node, or null if it has installed none there
    Ptr<PacketSink> GetSink(Ptr<Node> node) const;

    /// \return the number of streams used by the applications, starting at the given one
    static int64_t AssignStreams(const ApplicationContainer& applications, int64_t stream);

  private:
    Ptr<Source> MakeSource() const;
    /// \return the receiver's address and port
    Address FindRemote(Ptr<Node> node, uint32_t firstInterface) const;

    ObjectFactory m_factory;
    std::set<std::string> m_named;         //!< the attributes that were set
    mutable std::set<std::string> m_notes; //!< those of sources that were printed
    uint16_t m_port{5000};
    uint8_t m_tos{0};
    bool m_preferIpv6{false};
    uint32_t m_serverInterface{1};
};

} // namespace ns3::slicing

#endif // SLICING_TRAFFIC_HELPER_H
