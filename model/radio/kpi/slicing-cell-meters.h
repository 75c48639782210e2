// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CELL_METERS_H
#define SLICING_CELL_METERS_H

#include "slicing-meter.h"
#include "slicing-ue-meters.h"

#include "ns3/simulator.h"
#include "ns3/slicing-state.h"
#include "ns3/traced-callback.h"

#include <deque>
#include <memory>

namespace ns3::slicing
{

/// RBs given to a UE in one slot.
struct Grant
{
    Nanos time; //!< when the slot was scheduled
    SliceId slice;
    Direction direction;
    uint32_t ue;
    uint32_t rbs;
    uint32_t mcs;
    uint32_t bytes;   //!< the size of the transport block
    uint32_t attempt; //!< 1 for new data

    // Its place in the band and in the slot, on the fast cell.
    uint32_t firstRb{0};
    uint64_t rbgs{0}; //!< a bit for each RBG that it touches
    uint32_t firstSymbol{0};
    uint32_t symbols{0};
    double slotShare{1}; //!< of the slot's data symbols: the part of an RB that each counts as
};

/// The end of a packet: its delivery or its drop.
struct PacketFate
{
    Nanos arrival;
    Nanos time;
    SliceId slice;
    Direction direction;
    uint32_t ue;
    uint32_t bytes;
};

/// What is counted for a slice.
struct SliceStatistics
{
    Ptr<const Slice> slice;
    PerDirection<Meter> meters;
    bool active{false};
    std::size_t claim{0};            //!< its place among the ledger's claims, while it is active
    double work{0};                  //!< processing done in this frame
    Sla sla{};                       //!< that which the meters hold it to
    std::unique_ptr<UeMeters> ues{}; //!< null unless UEs are counted
};

/// The meters of all slices of a cell. Every grant, delivery and drop passes through here.
class CellMeters
{
  public:
    CellMeters(const TracedCallback<const Grant&>& grantTrace,
               const TracedCallback<const PacketFate&>& deliveryTrace,
               const TracedCallback<const PacketFate&, DropReason>& dropTrace)
        : m_grantTrace(grantTrace),
          m_deliveryTrace(deliveryTrace),
          m_dropTrace(dropTrace)
    {
    }

    void AddSlice(Ptr<const Slice> slice, Nanos frameLength, Nanos slaWindow);

    /// \return the id of the slice with this name, if there is one
    std::optional<SliceId> Find(const std::string& name) const;

    SliceStatistics& Get(SliceId id)
    {
        return m_slices[id];
    }

    const SliceStatistics& Get(SliceId id) const
    {
        return m_slices.at(id);
    }

    /// Counts each UE, from now on.
    void CountUes();

    bool CountsUes() const
    {
        return m_countsUes;
    }

    /// \param core the delay that each packet has outside the cell
    void BeginFrame(const CellState& state, PerDirection<Nanos> core);

    /**
     * Puts the frame's counts into the reports of the UEs that the cell has listed.
     * \return whether a UE is present for the first time
     */
    bool ReportUes(CellState& state, PerDirection<double> slots);

    /// Forgets the frame's counts of the UEs.
    void ClearUes();

    /// Fills in the reports, but for backlog, buffer, backhaul and UEs.
    void EndFrame(CellState& state, PerDirection<double> slots, double slotsPerFrame);

    /**
     * Counts a packet that has come to the cell.
     * \param rbs those that it needs, summed over slots
     */
    static void Offer(SliceStatistics& slice, const PacketFate& packet, double rbs)
    {
        slice.meters[packet.direction].Offer(packet.arrival, packet.bytes, rbs);
        if (slice.ues)
        {
            slice.ues->Offer(packet.ue, packet.direction, packet.bytes);
        }
    }

    /**
     * \param newBytes the bytes of packets that the grant carries for the first time
     * \param work its processing
     */
    void Transmit(SliceStatistics& slice, const Grant& grant, uint32_t newBytes, double work) const
    {
        slice.meters[grant.direction].Transmit(grant.rbs * grant.slotShare, newBytes);
        slice.meters[grant.direction].CountGrant(grant.mcs, grant.attempt > 1);
        slice.work += work;
        if (slice.ues)
        {
            slice.ues->Transmit(grant.ue,
                                grant.direction,
                                grant.rbs * grant.slotShare,
                                grant.mcs,
                                grant.attempt > 1);
        }
        // With a copy for the sinks, the record itself need never be put together.
        if (!m_grantTrace.IsEmpty())
        {
            m_grantTrace(Grant(grant));
        }
    }

    void Deliver(SliceStatistics& slice, const PacketFate& packet) const
    {
        if (slice.ues)
        {
            const auto [bound, core] = slice.meters[packet.direction].GetBudget(packet.arrival);
            const Nanos delay = packet.time - packet.arrival + core;
            slice.ues->Deliver(
                {packet.ue, packet.direction, packet.bytes, packet.time, delay, delay > bound});
        }
        slice.meters[packet.direction].Deliver(packet.arrival, packet.bytes, packet.time);
        if (!m_deliveryTrace.IsEmpty())
        {
            m_deliveryTrace(PacketFate(packet));
        }
    }

    /// \param unsentBytes the part of the packet that had not been transmitted
    void Drop(SliceStatistics& slice,
              const PacketFate& packet,
              uint32_t unsentBytes,
              DropReason reason) const;

    /// Notes that a UE has come or been switched on, or has left or been switched off.
    static void SetPresent(SliceStatistics& slice, uint32_t ue, bool present)
    {
        if (slice.ues)
        {
            slice.ues->SetPresent(ue, present, Simulator::Now().GetNanoSeconds());
        }
    }

    /// Takes back a packet that goes on in another cell.
    static void Withdraw(SliceStatistics& slice, const PacketFate& packet, uint32_t unsentBytes)
    {
        slice.meters[packet.direction].Withdraw(packet.arrival, packet.bytes, unsentBytes);
    }

    /// As Offer, for a packet that another cell has withdrawn.
    static void TakeOver(SliceStatistics& slice, const PacketFate& packet, double rbs)
    {
        slice.meters[packet.direction].TakeOver(packet.arrival, packet.bytes, rbs);
    }

  private:
    const TracedCallback<const Grant&>& m_grantTrace;
    const TracedCallback<const PacketFate&>& m_deliveryTrace;
    const TracedCallback<const PacketFate&, DropReason>& m_dropTrace;
    Nanos m_frameStart{0};
    Nanos m_frameLength{0};
    PerDirection<Nanos> m_core{};
    bool m_countsUes{false};
    std::deque<SliceStatistics> m_slices;
};

} // namespace ns3::slicing

#endif // SLICING_CELL_METERS_H
