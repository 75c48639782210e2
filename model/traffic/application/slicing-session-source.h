// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SESSION_SOURCE_H
#define SLICING_SESSION_SOURCE_H

#include "slicing-application-source.h"

#include <optional>
#include <vector>

namespace ns3::slicing
{

/**
 * Sessions that arrive among a group of UEs as a Poisson process. Each is a new copy of another
 * source, and leaves when that ends or its Duration is over. Sessions on one UE may overlap.
 */
class SessionSource : public ApplicationSource
{
  public:
    static constexpr std::size_t MAX_SESSIONS = 1000; //!< at once, on one UE

    static TypeId GetTypeId();

    void Validate() override;
    std::string GetNote() const override;
    Arrival Next() override;
    void NotifyDelivery(uint32_t id, Nanos delay) override;
    void NotifyWithheld(uint32_t id) override;
    Direction GetDirection() const override;
    const QoeCounts* GetQoe() const override;
    int64_t AssignStreams(int64_t stream) override;

  private:
    enum Way
    {
        AS_SOURCE,
        DOWN,
        UP
    };

    struct Session
    {
        Ptr<Source> source;
        Nanos start;
        Nanos end;
        uint32_t label; //!< the upper part of its packets' ids
        Arrival next;   //!< at this source's time
    };

    /// Starts the session of the user who has arrived.
    void Begin();
    /// Reads a session's next packet, and removes the session if there is none.
    void Advance(std::size_t index);
    /// \return null if the session with this packet has ended
    Source* Find(uint32_t id) const;

    Ptr<Source> m_source;
    Time m_interval;
    Ptr<Law> m_duration;
    Way m_way{};

    std::optional<User> m_nextUser;
    bool m_arriving{false}; //!< the latest wake-up was for that user
    uint32_t m_label{0};
    std::vector<Session> m_sessions;
    std::optional<std::size_t> m_sending; //!< the session of the latest packet
    mutable QoeCounts m_total;            //!< of the sessions that have ended, and of the others
};

} // namespace ns3::slicing

#endif // SLICING_SESSION_SOURCE_H
