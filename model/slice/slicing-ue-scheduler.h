// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_UE_SCHEDULER_H
#define SLICING_UE_SCHEDULER_H

#include "slicing-types.h"

#include "ns3/nstime.h"
#include "ns3/object.h"

namespace ns3::slicing
{

/// What a UeScheduler sees of a UE that has data, in one slice, direction and slot.
class UeInfo
{
  public:
    /// \return the UE's number in trace sources and results
    virtual uint32_t GetId() const = 0;

    virtual Direction GetDirection() const = 0;

    /// \return the bytes that wait; in the uplink, as far as the gNB knows of them
    virtual uint64_t GetQueuedBytes() const = 0;

    /// \return the age of the oldest packet that is not wholly sent
    virtual Time GetHeadOfLineDelay() const = 0;

    /// \return the linear SINR of its latest channel report
    virtual double GetSinr() const = 0;

    virtual uint32_t GetMcs() const = 0;

    /// \return the bit/s that one RB in every slot would carry at that MCS
    virtual double GetRate() const = 0;

    /// \return the bit/s that it has been given, averaged over the cell's FairnessWindow
    virtual double GetMeanRate() const = 0;

    /// \return the RBs that it has been given so far in this slot
    virtual uint32_t GetRbs() const = 0;

    /// \return at least 1
    virtual int64_t GetSlotsSinceServed() const = 0;

    /// \return a number that goes above all others in its slice when it has had a slice's grant
    virtual uint64_t GetTurn() const = 0;

    /// \return the weight that the agent gave it, or else its attribute Weight
    virtual double GetWeight() const = 0;

  protected:
    ~UeInfo() = default;
};

/**
 * Decides which UEs get the RBs that a slice was granted in a slot. It only ranks them, so it
 * cannot exceed the grant. One object serves both directions, and all cells that have the slice.
 */
class UeScheduler : public Object
{
  public:
    static TypeId GetTypeId();

    /// \return the UE with the highest is served first; of equals, the longest backlogged
    virtual double GetMetric(const UeInfo& ue) const = 0;

    /// \return true to rank a UE anew after each RB; otherwise it takes all that it needs
    virtual bool RanksEachRb() const;

    /**
     * \return true if two waiting UEs change places only with a grant or a channel report. The
     * low-ranking ones of a long backlog are then not asked in every slot.
     */
    virtual bool KeepsOrder() const;
};

/// \return the checker of a pointer to a UeScheduler, which also takes a name such as "RoundRobin"
Ptr<const AttributeChecker> MakeUeSchedulerChecker();

} // namespace ns3::slicing

#endif // SLICING_UE_SCHEDULER_H
