// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_HOSTED_CELL_H
#define SLICING_HOSTED_CELL_H

#include "slicing-hosted-queue.h"

namespace ns3::slicing
{

/**
 * A cell whose radio is simulated by another module, the host. The host chooses UEs, MCSs and RBs;
 * this class tells it which UEs may take more, and keeps the statistics.
 *
 * For each slot and direction the host calls BeginSlot, Book for each repeat, Divide, Allow before
 * each RB that it gives out, and Book for each new block. RBs are counted in RB-symbols, because a
 * host may divide a slot in time between its beams.
 */
class HostedCell : public PacketCell
{
  public:
    /// A UE with data in the slot that is being scheduled.
    struct Contender
    {
        HostedUe* ue;    //!< null for a UE in no slice, which gets the RBs that no slice is granted
        bool connecting; //!< it has only signalling, which nothing holds back
        uint32_t mcs;
        uint32_t need;      //!< the RBs that would empty its queues
        double due{0};      //!< set by Divide: its part, by need, of the RBs granted to its slice
        uint32_t taken{0};  //!< RB-symbols so far, kept up by the host
        bool allowed{true}; //!< set by Allow
    };

    static TypeId GetTypeId();

    /**
     * Describes the host's carrier. Call it before the cell is given to a controller.
     * \param slotShares the share of all slots that carry each direction
     */
    void SetGrid(const Grid& grid, PerDirection<double> slotShares);

    Capacity Configure() override;
    void BeginFrame(const CellState& state) override;
    void EndFrame(CellState& state) override;
    void Reallocate(const CellState& state) override;
    /// Of their radio figures, it knows the position and the queues.
    void DescribeUes(CellState& state, bool radio) override;
    double GetBytesPerDemandRb() const override;

    /// Sets what a slice's Demand stands for, in place of the bytes of the top MCS.
    void SetBytesPerDemandRb(double bytes);

    /// \return a new UE of a slice, which lives as long as the cell
    HostedUe& AddUe(const std::string& slice);

    /// Switches a UE off, which drops its packets, or on again.
    static void SetPresent(HostedUe& ue, bool present);

    void BeginSlot(Direction direction);

    /// Lets the ledger divide the slot. \param symbols those that the repeats have left
    void Divide(uint32_t symbols, std::vector<Contender>& contenders);

    /// Sets whether each contender may take one more RB of so many symbols.
    void Allow(uint32_t symbols, std::vector<Contender>& contenders);

    /// A transport block that the host has scheduled.
    struct Block
    {
        uint32_t rbs;
        uint32_t symbols;
        uint32_t mcs;
        uint32_t bytes;
        uint32_t attempt; //!< from 1
        uint8_t harqProcess;
    };

    /// Tells how many data symbols the slot has. Only the first call after BeginSlot counts.
    void SetSymbols(uint32_t symbols);

    /// Charges a block to the UE's slice.
    void Book(HostedUe& ue, const Block& block);

  private:
    /// RB-symbols that some contenders share in one slot: those of a slice, or of none.
    struct Purse
    {
        uint32_t repeated{0};
        uint32_t need{0};
        uint32_t budget{0};
        uint32_t taken{0};
        double work{0};
    };

    bool IsServed(const HostedUe* ue);
    /// \return the place in m_purses, whose last is for the UEs that are in no active slice
    std::size_t PurseOf(const HostedUe* ue);
    /// \return the processing of a number of RB-symbols
    double Work(uint32_t mcs, uint32_t rbSymbols);
    void CreditProcessing();

    Grid m_grid{};
    PerDirection<double> m_slotShares{};
    std::optional<double> m_demandBytes;
    std::deque<HostedUe> m_ues;

    int64_t m_slot{-1};
    Direction m_direction{DOWNLINK};
    uint32_t m_symbols{0};
    PerDirection<bool> m_begun{};
    PerDirection<bool> m_divided{};
    std::vector<Purse> m_purses;
    std::vector<double>
        m_repeatWork; //!< by claim: of repeats, which come before the slot is credited
};

} // namespace ns3::slicing

#endif // SLICING_HOSTED_CELL_H
