// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_GNB_H
#define SLICING_GNB_H

#include "slicing-backhaul.h"
#include "slicing-feed.h"
#include "slicing-scheduler.h"

#include "ns3/data-rate.h"

namespace ns3::slicing
{

/**
 * The fast cell, for both the `slot` and the `ip` model. Packets come from sources (AddSource) or
 * from net devices (Send). With sources alone it schedules no ns-3 event, and runs the slots of a
 * frame when the frame ends; with net devices it wakes for each slot that has work.
 */
class Gnb : public PacketCell, public RadioParameters
{
  public:
    static TypeId GetTypeId();

    Capacity Configure() override;
    void AddSlice(SliceId id, Ptr<const Slice> slice) override;
    void BeginFrame(const CellState& state) override;
    void EndFrame(CellState& state) override;
    /// Seeds the environment, which several gNBs may share.
    int64_t AssignStreams(int64_t stream) override;

    /**
     * Serves a UE in the slices that it has joined. If another gNB serves it, this is a handover,
     * and its packets and sources come along.
     */
    void Attach(Ptr<Ue> ue);

    /// Lets a UE go for good: its packets are dropped and its sources discarded.
    void Detach(Ptr<Ue> ue);

    /**
     * Feeds a session of an attached UE from a source, whose time 0 is the present. While the UE or
     * its slice is absent, the source runs on but its packets are not offered.
     */
    void AddSource(Ptr<Ue> ue, uint32_t session, Ptr<Source> source);

    /// Offers an IP packet of an attached UE, which comes out at the UE's port.
    void Send(Ptr<Ue> ue, uint32_t session, Direction direction, Ptr<Packet> packet);

    /**
     * Offers a downlink packet that waits at the far end of a real backhaul link.
     * \param exit is called when the packet may be sent; pass the argument on to LeaveBackhaul
     * \return false if it is to be dropped
     */
    bool EnterBackhaul(Ptr<Ue> ue, uint32_t session, uint32_t bytes, const Backhaul::Pass& exit);

    /// \param packet as it came over the link, or null if the link lost it
    void LeaveBackhaul(Backhaul::Waiting waiting, Ptr<Packet> packet);

    bool HasBackhaulLimit() const
    {
        return m_backhaulRate.GetBitRate() > 0;
    }

    /// \return the IP bytes that one RB of a slice's Demand stands for in a frame
    double GetBytesPerDemandRb() const;

    /// Valid once the gNB has a controller.
    const Carrier& GetCarrier() const
    {
        return *m_carrier;
    }

    Ptr<RadioEnvironment> GetEnvironment() const
    {
        return m_environment;
    }

    Site& GetSite()
    {
        return m_site;
    }

    /// Runs the slots that start before the present time.
    void CatchUp();

  protected:
    void DoDispose() override;

  private:
    friend Ue;

    using Packets = std::vector<std::pair<Bearer*, Entry>>;

    /// The arguments of a call to Send.
    struct Sent
    {
        Ptr<Ue> ue;
        uint32_t session;
        Direction direction;
        Ptr<Packet> packet;
    };

    /// A packet that has come to the backhaul, and is yet to be counted.
    struct Offer
    {
        Backhaul::Waiting waiting;
        double rbs;
        bool queued;
    };

    int32_t GetTopMcs() const;
    void ConfigureSite();
    void ReportQueues(SliceState& s, const PerDirection<Meter::Slots>& slots);

    void TakeOver(UeChannel& channel);
    void CheckServes(const Ue& ue) const;
    /// \return the name of a slice that the UE has joined and this cell lacks, or null
    const std::string* FindMissingSlice(Ue& ue) const;
    void Bind(Ue& ue, Ue::Session& session);
    /// \param to where the UE's sources go, or null \return its packets, withdrawn from the meters
    Packets Release(Ue& ue, Feed* to);
    void ChangePresence(Ue& ue);
    void EmptySlice(SliceId id);
    void Empty(Bearer& bearer);

    void SendEarlyPackets();
    /// Offers a new packet, to the backhaul if that comes first.
    void Accept(Bearer& bearer, const Entry& entry, Nanos now);
    /// Offers a packet to the radio.
    void Queue(Bearer& bearer, const Entry& entry, Nanos now);
    bool OfferToBackhaul(Bearer& bearer, const Entry& entry, Nanos now, const Backhaul::Pass* exit);
    void Count(const Offer& offer);
    void DropFromBackhaul(const Backhaul::Waiting& waiting, Nanos now, DropReason reason);
    void Cross(const Backhaul::Waiting& waiting, Nanos now);

    int64_t NextBusySlot() const;
    void DrainFeed(Nanos until);
    /// Makes sure of an event for the next slot with work, if net devices depend on it.
    void Arm();
    void Wake();

    Site m_site;
    Ptr<RadioEnvironment> m_environment;
    uint64_t m_bufferSize{};
    DataRate m_backhaulRate;
    uint64_t m_backhaulQueue{};

    std::unique_ptr<Carrier> m_carrier;
    std::unique_ptr<Scheduler> m_scheduler;
    std::unique_ptr<Backhaul> m_backhaul;
    Backhaul::Pass m_pass;
    Feed m_feed;
    std::map<uint32_t, Ptr<Ue>> m_ues; //!< by id
    std::vector<SliceId> m_activeSlices;
    Nanos m_nextFrame{0};
    std::vector<Sent> m_early;        //!< sent at the first instant of a frame, before it had begun
    std::vector<Offer> m_earlyOffers; //!< likewise, of a BackhaulQueueDisc
    int64_t m_slot{0};                //!< the first that has not been run
    bool m_live{false};               //!< net devices depend on it
    bool m_running{false};
    int64_t m_wakeSlot{INT64_MAX};
};

} // namespace ns3::slicing

#endif // SLICING_GNB_H
