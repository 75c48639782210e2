// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_BEARER_H
#define SLICING_BEARER_H

#include "../../rlc/entity/slicing-rlc-entity.h"
#include "slicing-link-adaptation.h"

namespace ns3::slicing
{

struct MacSlice;

/// What the gNB knows of a bearer's queue. Counts are of bytes since the start, as the RLC's.
class BufferStatus
{
  public:
    /// \return the bytes that the gNB believes to be waiting
    uint64_t GetKnownBytes(const RlcEntity& rlc) const
    {
        return m_known - std::min(m_known, rlc.GetRemovedBytes());
    }

    /// Lets the gNB schedule the bytes up to this count.
    void MakeKnown(uint64_t count)
    {
        m_known = std::max(m_known, count);
    }

    /// Padding uses up what the gNB believes to be waiting, as data does.
    void Pad(uint64_t bytes, const RlcEntity& rlc)
    {
        m_known -= std::min(bytes, GetKnownBytes(rlc));
    }

    /**
     * The gNB does not hear of a UE's discards. So if the bytes that were reported have expired,
     * their grant still comes, and carries up to so many later ones.
     */
    void KeepGrant(uint64_t bytes, const RlcEntity& rlc)
    {
        if (m_known > m_served && GetKnownBytes(rlc) == 0)
        {
            m_served = rlc.GetRemovedBytes();
            m_known = std::min(rlc.GetArrivedBytes(), m_served + bytes);
            m_reported = std::max(m_reported, m_known);
        }
    }

  private:
    friend class Signalling;

    uint64_t m_known{0};    //!< raw buffer status reports make it too high
    uint64_t m_reported{0}; //!< covered by a report, which may still be on its way
    uint64_t m_served{0};   //!< those that were gone after its last grant
    uint32_t m_timers{0};
    uint16_t m_preambles{0};
    bool m_requesting{false}; //!< it awaits an occasion
    bool m_reporting{false};  //!< raw reports: it has asked for grants, and not reported 0 since
};

/// What a bearer has been given, as schedulers see it.
class ServiceHistory
{
    friend class UeAllocator;

    double m_bytes{0}; //!< decaying over the FairnessWindow, as of m_lastServed
    int64_t m_lastServed{0};
    uint64_t m_turn{0};
    uint32_t m_usedInTurn{0}; //!< RBs
};

/// The HARQ processes of a bearer.
class HarqEntity
{
  public:
    /// \return whether no block or feedback is under way
    bool IsIdle() const
    {
        return m_busy == 0;
    }

  private:
    friend class Harq;

    uint32_t m_busy{0};
    int64_t m_lastSlot{-1}; //!< in which it was on air
};

/// The packets that have come to a bearer for one slot, and the RBs that would carry them at once.
struct SlotDemand
{
    int64_t slot{-1};
    uint64_t bytes{0};
    double rbs{0};
};

/// One UE in one slice and direction: its state in each layer.
struct alignas(64) Bearer
{
    /// The need of a bearer that can take new data, until it comes to be served.
    static constexpr uint32_t SOME_RBS = UINT32_MAX;

    // The scheduler reads the first of these for every backlogged UE in every slot.
    MacSlice* slice{nullptr}; //!< null while the UE is attached to no cell
    UeChannel* channel{nullptr};
    uint32_t need{0};   //!< RBs, in this slot
    bool listed{false}; //!< in the slice's backlog
    bool present{true};
    uint64_t listing{0};  //!< rises along the backlog
    int64_t nextGrant{0}; //!< the first slot in which the control channel may carry one
    HarqEntity harq;
    ServiceHistory history;
    LinkAdaptation link;
    BufferStatus status;
    RlcEntity rlc;
    SlotDemand demand;
    uint64_t key{0};               //!< tells its random draws from those of the UE's other bearers
    const double* weight{nullptr}; //!< the UE's attribute

    uint64_t GetKnownBytes() const
    {
        return status.GetKnownBytes(rlc);
    }
};

} // namespace ns3::slicing

#endif // SLICING_BEARER_H
