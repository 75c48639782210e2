// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FRAME_CELL_H
#define SLICING_FRAME_CELL_H

#include "slicing-cell.h"

namespace ns3::slicing
{

/**
 * Equation 6.11 of the thesis, as a downlink report.
 * \param demand d, in RBs
 * \param rbs x
 * \param processing y
 * \param delayBound L
 */
SliceReport FrameReport(double demand, double rbs, double processing, double delayBound);

/// The `frame` model: one draw of each slice's Demand a frame, and no packets or queues.
class FrameCell : public Cell
{
  public:
    static TypeId GetTypeId();

    Capacity Configure() override;
    void AddSlice(SliceId id, Ptr<const Slice> slice) override;
    double GetDelayBound(const Slice& slice) const override;
    void BeginFrame(const CellState& state) override;
    void EndFrame(CellState& state) override;

  private:
    double m_delayBound{};
    std::vector<Ptr<Law>> m_laws;
    std::vector<double> m_demands;
};

} // namespace ns3::slicing

#endif // SLICING_FRAME_CELL_H
