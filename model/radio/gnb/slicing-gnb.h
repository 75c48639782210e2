// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_GNB_H
#define SLICING_GNB_H

#include "slicing-backhaul-packet.h"

#include "ns3/data-rate.h"
#include "ns3/slicing-carrier.h"
#include "ns3/slicing-packet-cell.h"
#include "ns3/slicing-radio-environment.h"
#include "ns3/slicing-source.h"

namespace ns3::slicing
{

/**
 * The fast cell, for both the `slot` and the `ip` model. It holds the layers together, and runs
 * their slots. Packets come from sources (AddSource) or from net devices (Send). With sources alone
 * it schedules no ns-3 event, and catches up when it is asked for something; with net devices it
 * wakes for each slot that has work.
 */
class Gnb : public PacketCell
{
  public:
    static TypeId GetTypeId();
    Gnb();
    ~Gnb() override;

    Capacity Configure() override;
    void AddSlice(SliceId id, Ptr<const Slice> slice) override;
    void BeginFrame(const CellState& state) override;
    void Reallocate(const CellState& state) override;
    void EndFrame(CellState& state) override;
    /// Seeds the environment, which several gNBs may share.
    int64_t AssignStreams(int64_t stream) override;

    /**
     * Serves a UE in the slices that it has joined. If another gNB serves it, this is a handover,
     * and its packets and sources come along.
     */
    void Attach(Ptr<Ue> ue);

    /// \return whether it has each of a UE's slices, admitted or not
    bool HasSlicesOf(const Ue& ue) const;

    /**
     * \return whether it would take the UE in a handover: it has each of the UE's slices, and has
     * admitted those that the serving gNB has
     */
    bool Admits(Ue& ue);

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
    bool EnterBackhaul(Ptr<Ue> ue, uint32_t session, uint32_t bytes, const BackhaulExit& exit);

    /// \param packet as it came over the link, or null if the link lost it
    void LeaveBackhaul(BackhaulPacket waiting, Ptr<Packet> packet);

    bool HasBackhaulLimit() const
    {
        return m_backhaulRate.GetBitRate() > 0;
    }

    /// \return the slice of a session, if this gNB serves the UE and the slice is active
    std::optional<SliceId> FindActiveSlice(Ue& ue, uint32_t session) const;

    /**
     * Counts what is in the backhaul's queue, in the UEs' queues, on air or held for reordering. It
     * visits every UE, and is meant for checks: a report has the same at less cost.
     * \return the packets whose fate has not been traced yet
     */
    uint64_t CountPackets(SliceId id, Direction direction) const;

    double GetBytesPerDemandRb() const override;
    void DescribeUes(CellState& state, bool radio) override;
    const void* GetUeNumbering() const override;

    const RadioParameters& GetParameters() const
    {
        return m_parameters;
    }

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

    struct Layers;

    void ConfigureSite();
    /// Hands the quotas and controls to the layers.
    void Allocate(const CellState& state);
    void CheckServes(const Ue& ue) const;
    void SetUp(Ue& ue, uint32_t session);
    void SetPresent(Ue& ue, bool present);
    /// \param target the gNB that takes its sources, or null \return its packets
    std::vector<std::pair<Bearer*, Sdu>> Release(Ue& ue, Gnb* target);
    /// Takes a packet that has crossed the backhaul of its UE's previous cell.
    void TakeForwarded(const BackhaulPacket& packet, Nanos now);

    /// Makes sure of an event for the next slot with work, if net devices depend on it.
    void Arm();
    void Wake();

    RadioParameters m_parameters;
    Site m_site;
    Ptr<RadioEnvironment> m_environment;
    uint64_t m_bufferSize{};
    DataRate m_backhaulRate;
    uint64_t m_backhaulQueue{};

    std::unique_ptr<Carrier> m_carrier;
    std::unique_ptr<Layers> m_layers;
    bool m_live{false}; //!< net devices depend on it
    bool m_running{false};
    int64_t m_wakeSlot{INT64_MAX};
};

} // namespace ns3::slicing

#endif // SLICING_GNB_H
