// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_APPLICATION_H
#define SLICING_APPLICATION_H

#include "ns3/address.h"
#include "ns3/application.h"
#include "ns3/event-id.h"
#include "ns3/packet.h"
#include "ns3/slicing-source.h"
#include "ns3/socket.h"
#include "ns3/traced-callback.h"

#include <optional>

namespace ns3::slicing
{

/// Sends the packets of any Source through a UDP socket, over any network.
class TrafficApplication : public Application, public Sealed
{
  public:
    static TypeId GetTypeId();

    Ptr<Source> GetSource() const;

    /// Gives the application a UDP socket that others may use too. Without one it opens its own.
    void SetSocket(Ptr<Socket> socket);

    /// Makes the application use one socket with all others of its node that do so.
    void ShareNodeSocket();

    /**
     * Names the receiver, from which a source such as XR or FTP learns of its deliveries.
     * \param sink a PacketSink, or any object with the same trace source Rx
     */
    void SetSink(Ptr<Object> sink);

    /// Sets the attribute Enabled.
    void SetEnabled(bool enabled);

    // Application has this method only from ns-3.42 on, so it cannot be marked as an override.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winconsistent-missing-override"
#endif
    /// \return the number of streams used, starting at the given one
    int64_t AssignStreams(int64_t stream); // NOLINT(modernize-use-override)
#ifdef __clang__
#pragma clang diagnostic pop
#endif

  protected:
    void NotifyConstructionCompleted() override;
    void DoDispose() override;

  private:
    /// \return the source to use if the attribute Source is not given
    virtual Ptr<Source> CreateSource() const;

    void StartApplication() override;
    void StopApplication() override;
    void SendDue();
    void Send(const Arrival& arrival);
    Ptr<Socket> OpenSocket() const;
    /// Listens to the sink, and finds this application's place on its node.
    void FollowDeliveries();
    void ScheduleNext(Nanos now);

    Ptr<Source> m_source;
    Address m_remote;
    uint8_t m_tos{};
    bool m_enabled{};

    bool m_sharesSocket{false};
    Ptr<Object> m_sink;
    std::optional<uint32_t> m_index; //!< on its node, once it follows deliveries
    Ptr<Socket> m_socket;
    Arrival m_next{};
    EventId m_event;
    TracedCallback<Ptr<const Packet>> m_txTrace;
    TracedCallback<Ptr<const Packet>> m_txFailedTrace;
};

/// Sends the packets of an EmbbSource.
class EmbbApplication : public TrafficApplication
{
  public:
    static TypeId GetTypeId();

  private:
    Ptr<Source> CreateSource() const override;
};

/// Sends the packets of an MmtcSource.
class MmtcApplication : public TrafficApplication
{
  public:
    static TypeId GetTypeId();

  private:
    Ptr<Source> CreateSource() const override;
};

/// Sends the packets of a UrllcSource.
class UrllcApplication : public TrafficApplication
{
  public:
    static TypeId GetTypeId();

  private:
    Ptr<Source> CreateSource() const override;
};

/// Sends the packets of a CaptureSource.
class CaptureApplication : public TrafficApplication
{
  public:
    static TypeId GetTypeId();

  private:
    Ptr<Source> CreateSource() const override;
};

} // namespace ns3::slicing

#endif // SLICING_APPLICATION_H
