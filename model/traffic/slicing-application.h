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
    void Send(uint32_t payload);
    void ScheduleNext(Nanos now);

    Ptr<Source> m_source;
    Address m_remote;
    uint8_t m_tos{};
    bool m_enabled{};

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
