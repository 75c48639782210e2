// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_UE_H
#define SLICING_UE_H

#include "ns3/slicing-packet-port.h"
#include "ns3/slicing-ue-channel.h"

#include <memory>

namespace ns3::slicing
{

struct Bearer;
class Gnb;

/// A device: its radio paths, and a queue in each direction for each slice that it has joined.
class Ue : public Object
{
  public:
    static TypeId GetTypeId();
    Ue();
    ~Ue() override;

    UeChannel& GetChannel()
    {
        return m_channel;
    }

    /// \return its number in trace sources, once it has been attached
    uint32_t GetId() const
    {
        return m_channel.GetId();
    }

    /**
     * Joins a slice. Joining the same one again changes nothing.
     * \return the number of the session, from 0
     */
    uint32_t Join(const std::string& slice);

    uint32_t GetNSessions() const
    {
        return static_cast<uint32_t>(m_sessions.size());
    }

    const std::string& GetSliceName(uint32_t session) const;

    /// For the layers of the gNB.
    Bearer& GetBearer(uint32_t session, Direction direction);

    /// \return the gNB that serves it, or null
    Gnb* GetGnb() const
    {
        return m_gnb;
    }

    bool IsPresent() const
    {
        return m_present;
    }

    /**
     * Switches the UE off or on again. Switching it off drops its packets; its sources on the slot
     * model run on, but their packets are not offered.
     */
    void SetPresent(bool isPresent);

    /// \return where its packets come out of the radio; null on the slot model
    PacketPort* GetPort() const
    {
        return m_port;
    }

    void SetPort(PacketPort* port)
    {
        m_port = port;
    }

  private:
    friend Gnb;

    struct Session;

    Gnb* m_gnb{nullptr};
    PacketPort* m_port{nullptr};
    bool m_present{true};
    double m_weight{};
    UeChannel m_channel{*this};
    std::vector<std::unique_ptr<Session>> m_sessions;
};

} // namespace ns3::slicing

#endif // SLICING_UE_H
