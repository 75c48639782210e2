// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_UE_TABLE_H
#define SLICING_UE_TABLE_H

#include "ns3/slicing-state.h"

#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace ns3::slicing
{

/// Sums up the reports of each UE in each slice, over all cells that serve it, for ues.csv.
class UeTable
{
  public:
    /**
     * Notes the cell and the place of the UEs that are new.
     * \param numbering that of the cell's UEs: see PacketCell::GetUeNumbering
     */
    void Meet(const void* numbering, const CellState& state);

    /// Adds a frame that has ended.
    void Add(const void* numbering, const CellState& state);

    /// \return the content of ues.csv
    std::string Format(Time frameDuration) const;

  private:
    /// The mean of the values that were measured.
    struct Mean
    {
        void Add(double value, double weight);
        double Get() const;

        double sum{0};
        double weights{0};
    };

    struct Means
    {
        Mean mcs;
        Mean delay;
        Mean backlogBytes;
        Mean headOfLineDelay;
        Mean cqi;
        Mean sinrDb;
    };

    struct Row
    {
        /// \param radio the report has the queues and the channel
        void Add(const UeReport& ue, bool radio);
        /// \return the whole run as one frame
        UeReport Summarize() const;

        uint32_t cell;
        SliceId sliceId;
        UeReport total; //!< the place at the start, and sums
        PerDirection<Means> means{};
        double frames{0}; //!< for which it was present
    };

    /// The rows of one slice of one cell, in the order of its latest reports.
    using Index = std::vector<Row*>;

    const Index& Find(const void* numbering, uint32_t cell, const SliceState& slice);

    std::map<std::tuple<const void*, uint32_t, std::string>, Row> m_rows; //!< by UE and slice name
    std::map<std::pair<uint32_t, SliceId>, Index> m_indexes;
};

} // namespace ns3::slicing

#endif // SLICING_UE_TABLE_H
