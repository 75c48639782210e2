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

    std::optional<double> GetFixedShare(const Slice& slice) const override;

    /// Says that downlink packets are offered before they cross the core, so CoreDelay is not
    /// added.
    void OfferAheadOfCore();

    /**
     * Fills in SliceState::ues in each frame from now on, as the attribute UeReports does.
     * \param radioPeriod the longest time between frames with CellState::hasRadioReports
     */
    void RequestUeReports(Time radioPeriod);

    /**
     * Sets each slice's `ues` to the id and presence of each of its UEs that the cell serves, in
     * any order. It changes nothing in the simulation. By default there are none.
     * \param radio also fill in the figures that go with CellState::hasRadioReports, as far as
     * known
     */
    virtual void DescribeUes(CellState& state, bool radio);

    /// \return what is equal for cells among which UEs move and keep their ids; by default itself
    virtual const void* GetUeNumbering() const;

    /// \return the IP bytes that one RB of a slice's Demand stands for in a frame
    virtual double GetBytesPerDemandRb() const;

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

    /**
     * For EndFrame: fills in the reports, but for backlog, buffer, backhaul and the count of UEs.
     * \param slots those that carry each direction in a mean frame
     */
    void Report(CellState& state, PerDirection<double> slots);

    /// For EndFrame, after Report: sets the backlog that the gNB knows of.
    static void SetBacklog(LinkReport& link, uint64_t bytes, double meanSlots);

  private:
    void ReportUes(CellState& state, PerDirection<double> slots);

    Ptr<SharingPolicy> m_sharing;
    double m_processingCapacity{};
    ProcessingPool::WorkModel m_processingWork{};
    bool m_lendProcessing{};
    Time m_slaWindow;
    Time m_coreDelay;
    bool m_ueReports{};

    bool m_offersAheadOfCore{false};
    std::optional<Time> m_radioPeriod; //!< if UE reports were requested
    Time m_nextRadioReport;
    double m_topBytesPerRb{0}; //!< in a slot, at the top MCS
    double m_bytesPerDemandRb{0};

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
