// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_APPLICATION_SOURCE_H
#define SLICING_APPLICATION_SOURCE_H

#include "ns3/slicing-law.h"
#include "ns3/slicing-qoe.h"
#include "ns3/slicing-source.h"

namespace ns3::slicing
{

/// The traffic of an application, which learns of its deliveries and measures its user's QoE.
class ApplicationSource : public Source
{
  public:
    /// The ids of packets run from 1 to this, and then begin again.
    static constexpr uint32_t MAX_ID = 1 << 20;
    /// The UDP payload of a full packet, which fits an Ethernet frame inside a GTP tunnel.
    static constexpr uint32_t PACKET_SIZE = 1400;

    static TypeId GetTypeId();
    ApplicationSource();

    Direction GetDirection() const override;
    const QoeCounts* GetQoe() const override;
    int64_t AssignStreams(int64_t stream) override;

    /**
     * Makes this one of a group of UEs whose users arrive in one Poisson process, and take the UEs
     * in turn. It has no effect on a source without such users.
     * \param first the source of the group's first UE, whose stream decides the arrivals
     * \param ue this one's place in the group, from 0
     */
    virtual void JoinGroup(Ptr<const ApplicationSource> first, uint32_t ue, uint32_t ues);

    /// Before the source starts: from this time on, only later frames decide who is satisfied.
    void SetWarmUp(Time duration);

  protected:
    /// A user who comes to this UE.
    struct User
    {
        Nanos time;
        uint64_t number; //!< in the group, from 0
        Dice dice;       //!< the same in both directions
    };

    /// Makes a type a subclass with the attribute Direction.
    static TypeId AddDirection(TypeId tid, TypeId parent, Direction direction = DOWNLINK);

    /// \return the id of a packet or a frame with this number
    static uint32_t ToId(uint64_t number)
    {
        return static_cast<uint32_t>(number % MAX_ID) + 1;
    }

    /// \return how many numbers after the first one an id comes
    static uint32_t ToIndex(uint32_t id, uint64_t first)
    {
        return static_cast<uint32_t>((id - 1 - first) % MAX_ID);
    }

    /// \return a time plus a span in ns, or NEVER if that is beyond the clock
    static Nanos After(Nanos time, double span);

    /// \param interval the mean time between two users of the whole group
    User DrawUser(Time interval);

    /// Forgets the users of the warm-up, once that is over. \return whether this call did
    bool EndWarmUp(Nanos now);

    Nanos m_warmUp{0};
    Dice m_dice;
    QoeCounts m_qoe;

  private:
    Direction m_direction{DOWNLINK};
    Ptr<const ApplicationSource> m_first; //!< null for the first itself
    uint32_t m_ue{0};
    uint32_t m_ues{1};
    uint64_t m_users{0}; //!< of the group so far
    Nanos m_userTime{0};
    bool m_warmedUp{false};
};

} // namespace ns3::slicing

#endif // SLICING_APPLICATION_SOURCE_H
