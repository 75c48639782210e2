// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PACKET_CELL_H
#define SLICING_PACKET_CELL_H

#include "slicing-ledger.h"
#include "slicing-meter.h"
#include "slicing-processing-pool.h"

#include "ns3/slicing-cell.h"
#include "ns3/traced-callback.h"

#include <deque>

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

/**
 * What all models with packets have in common: the ledger, the processing pool, the meters that
 * make the reports, and the traces. A subclass adds queues and a radio.
 *
 * A trace may fire before or after the time that it reports, so sinks should use the time given.
 */
class PacketCell : public Cell
{
  public:
    using GrantCallback = void (*)(const Grant& grant);
    using DeliveryCallback = void (*)(const PacketFate& packet);
    using DropCallback = void (*)(const PacketFate& packet, DropReason reason);

    /// What is counted for a slice.
    struct Books
    {
        Ptr<const Slice> slice;
        PerDirection<Meter> meters;
        bool active{false};
        std::size_t claim{0}; //!< its place among the ledger's claims, while it is active
        double work{0};       //!< processing done in this frame
    };

    static TypeId GetTypeId();

    void AddSlice(SliceId id, Ptr<const Slice> slice) override;
    void BeginFrame(const CellState& state) override;
    const PacketTotals* GetTotals(SliceId id, Direction direction) const override;

    /// \return the id of the slice with this name, if the cell has one
    std::optional<SliceId> FindSlice(const std::string& name) const;

    // For the scheduler of a subclass.

    Ledger& GetLedger()
    {
        return m_ledger;
    }

    ProcessingPool& GetProcessing()
    {
        return m_processing;
    }

    Books& GetBooks(SliceId id)
    {
        return m_books[id];
    }

    /// Books a grant. \param newBytes the bytes of packets that it carries for the first time
    void Transmit(Books& books, const Grant& grant, uint32_t newBytes)
    {
        books.meters[grant.direction].Transmit(grant.rbs, newBytes);
        books.work += grant.rbs * m_processing.Work(grant.mcs);
        m_ledger.Claims(grant.direction)[books.claim].servedBytes += newBytes;
        m_grantTrace(grant);
    }

    void Deliver(Books& books, const PacketFate& packet)
    {
        books.meters[packet.direction].Deliver(packet.arrival, packet.bytes, packet.time);
        m_deliveryTrace(packet);
    }

    /// \param unsentBytes the part of the packet that had not been transmitted
    void Drop(Books& books, const PacketFate& packet, uint32_t unsentBytes, DropReason reason);

  protected:
    /// The grid that a subclass schedules on.
    struct Grid
    {
        PerDirection<uint32_t> rbs;
        Nanos slotLength;
        uint32_t mcsTable;
        uint32_t layers;
    };

    double GetSlotsPerFrame() const
    {
        return m_slotsPerFrame;
    }

    /// For Configure. \return the capacity, but for buffer and backhaul
    Capacity ConfigureGrid(const Grid& grid);

    /// For EndFrame: fills in the reports, but for backlog, buffer, backhaul and UEs.
    void Report(CellState& state, PerDirection<Meter::Slots> slots);

    /// For EndFrame, after Report: sets the backlog that the gNB knows of, and the satisfaction.
    static void SetBacklog(LinkReport& link, uint64_t bytes, double meanSlots);

  private:
    Ptr<SharingPolicy> m_sharing;
    double m_processingCapacity{};
    Time m_slaWindow;

    double m_slotsPerFrame{1};
    Nanos m_frameStart{0};
    Ledger m_ledger;
    ProcessingPool m_processing;
    std::deque<Books> m_books;

    TracedCallback<const Grant&> m_grantTrace;
    TracedCallback<const PacketFate&> m_deliveryTrace;
    TracedCallback<const PacketFate&, DropReason> m_dropTrace;
};

} // namespace ns3::slicing

#endif // SLICING_PACKET_CELL_H
