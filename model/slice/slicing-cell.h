// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CELL_H
#define SLICING_CELL_H

#include "slicing-state.h"
#include "slicing-totals.h"

#include "ns3/slicing-sealed.h"

namespace ns3::slicing
{

/**
 * A model of a cell, as its Controller sees it: it takes quotas and gives reports. Set its
 * attributes before it is given to a controller.
 */
class Cell : public Object, public Sealed
{
  public:
    static TypeId GetTypeId();

    Time GetFrameDuration() const
    {
        return m_frameDuration;
    }

    /// Checks the attributes and builds what follows from them. The controller calls it once.
    virtual Capacity Configure() = 0;

    /// Makes a slice known, though not active. Ids count up from 0.
    virtual void AddSlice(SliceId id, Ptr<const Slice> slice) = 0;

    /// \return the slice's bound L, in the unit of this model's delays
    virtual double GetDelayBound(const Slice& slice) const;

    /// \return the share of the RBs that is reserved for a slice, if quotas have no effect on it
    virtual std::optional<double> GetFixedShare(const Slice& slice) const;

    /// Takes each slice's quota. The slices listed are the active ones; any other has left.
    virtual void BeginFrame(const CellState& state) = 0;

    /**
     * Takes other quotas and controls for the rest of the frame, as when an action comes late. The
     * slices are those of BeginFrame. A cell that does not override it throws an Error.
     */
    virtual void Reallocate(const CellState& state);

    /// Fills in each slice's report, but for the estimate.
    virtual void EndFrame(CellState& state) = 0;

    /// \return the slice's packets in the frames that have ended, or null if there are no packets
    virtual const PacketTotals* GetTotals(SliceId id, Direction direction) const;

    /// \return the number of streams used, starting at the given one
    virtual int64_t AssignStreams(int64_t stream);

  protected:
    uint32_t m_resourceBlocks{};

  private:
    Time m_frameDuration;
};

} // namespace ns3::slicing

#endif // SLICING_CELL_H
