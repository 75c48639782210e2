// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_INGRESS_H
#define SLICING_INGRESS_H

#include "../../mac/entity/slicing-mac.h"
#include "../../rlc/entity/slicing-rlc.h"
#include "slicing-arrival-merger.h"
#include "slicing-backhaul.h"

#include <optional>

namespace ns3::slicing
{

/// Takes packets from sources and net devices, through the backhaul, to their RLC entities.
class Ingress
{
  public:
    /// Hands a packet that has crossed the backhaul to the cell that now serves its UE.
    using Forward = std::function<void(const BackhaulPacket&, Nanos now)>;

    /// \param backhaul none if it has no limit
    Ingress(Rlc& rlc,
            Mac& mac,
            CellMeters& meters,
            std::optional<Backhaul> backhaul,
            Forward forward);

    /// Counts the packets that came in the frame's first instant. Call it once the meters have
    /// begun.
    void BeginFrame(const CellState& state);
    /// Takes the slices' shares of the backhaul.
    void Allocate(const CellState& state);
    /// Reports the use of the backhaul.
    void EndFrame(CellState& state, double slots);

    /// \param start the source's time 0
    void AddSource(Ptr<Source> source, Bearer& bearer, Nanos start)
    {
        m_sources.Add(source, bearer, start);
    }

    /// Holds a net device's packet until its instant is over, since ns-3's order within one is
    /// arbitrary.
    void Hold(Bearer& bearer, const Sdu& sdu);

    /// Hands a UE's sources and held packets to another cell, or discards them if that is null.
    void Move(Ue& ue, Ingress* to);

    /**
     * After a handover, lets a UE's packets wait for this cell's backhaul in place of the other's.
     * Left there, they would come when that cell is next run, which depends on the frames.
     */
    void TakeBackhaulQueue(const Ue& ue, Ingress& from, Nanos now);

    /// Queues a packet that its UE's previous cell has forwarded.
    void TakeOver(Bearer& bearer, const Sdu& sdu, Nanos now);

    /// \return false if the slice's queue in front of the backhaul is full
    bool OfferToBackhaul(Bearer& bearer, const Sdu& sdu, const BackhaulExit* exit);

    /// Queues a packet that has crossed the backhaul.
    void Cross(const BackhaulPacket& packet, Nanos now);
    void DropFromBackhaul(const BackhaulPacket& packet, Nanos now, DropReason reason);

    /// \return the first slot from the MAC's next on in which there may be something to do
    int64_t NextBusySlot() const
    {
        const int64_t slot = m_mac.GetNextSlot();
        int64_t next = m_backhaul && !m_backhaul->IsEmpty() ? slot : m_mac.NextBusySlot();
        if (const Nanos arrival = std::min(m_sources.NextTime(), m_heldSince);
            next > slot && arrival != NEVER)
        {
            next = std::clamp(m_clock.SlotFrom(arrival), slot, next);
        }
        return next;
    }

    /// \return whether Drain has anything to do before this time
    bool HasWorkBefore(Nanos time) const
    {
        return std::min({m_sources.NextTime(), m_heldSince, m_rlc.GetNextExpiry()}) < time;
    }

    /// Accepts the packets that come, and drops those that expire, up to and including a time.
    void Drain(Nanos until);

    /// Runs the backhaul for the slot that the MAC has just run.
    void RunBackhaul()
    {
        if (m_backhaul && !m_backhaul->IsEmpty())
        {
            m_backhaul->RunSlot(m_pass);
        }
    }

    /// \return the packets in front of the backhaul
    uint64_t CountPackets(SliceId id) const;

  private:
    /// A packet that has come to the backhaul, and is yet to be counted.
    struct Uncounted
    {
        BackhaulPacket packet;
        double rbs;
        bool queued;
    };

    /// Offers a new packet, to the backhaul if that comes first.
    void Accept(Bearer& bearer, const Sdu& sdu);
    void DrainSources(Nanos until);
    void Enqueue(Bearer& bearer, const Sdu& sdu, Nanos now);
    void Count(const Uncounted& uncounted);

    Rlc& m_rlc;
    Mac& m_mac;
    CellMeters& m_meters;
    const Carrier& m_clock;
    std::optional<Backhaul> m_backhaul;
    Forward m_forward;
    BackhaulExit m_pass;
    ArrivalMerger m_sources;
    std::vector<std::pair<Bearer*, Sdu>> m_held; //!< by UE
    Nanos m_heldSince{NEVER};
    Nanos m_nextFrame{0};
    std::vector<Uncounted> m_early; //!< of the first instant of a frame that has yet to begin
};

} // namespace ns3::slicing

#endif // SLICING_INGRESS_H
