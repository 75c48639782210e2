// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PACKET_CELL_H
#define SLICING_PACKET_CELL_H

#include "ns3/slicing-cell-meters.h"
#include "ns3/slicing-cell.h"
#include "ns3/slicing-ledger.h"
#include "ns3/slicing-processing-pool.h"

namespace ns3::slicing
{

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

    CellMeters& GetMeters()
    {
        return m_meters;
    }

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
    ProcessingPool::WorkModel m_processingWork{};
    bool m_lendProcessing{};
    Time m_slaWindow;

    double m_slotsPerFrame{1};
    Ledger m_ledger;
    ProcessingPool m_processing;

    TracedCallback<const Grant&> m_grantTrace;
    TracedCallback<const PacketFate&> m_deliveryTrace;
    TracedCallback<const PacketFate&, DropReason> m_dropTrace;
    CellMeters m_meters{m_grantTrace, m_deliveryTrace, m_dropTrace};
};

} // namespace ns3::slicing

#endif // SLICING_PACKET_CELL_H
