// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_MAC_SLICE_H
#define SLICING_MAC_SLICE_H

#include "slicing-bearer.h"

#include "ns3/slicing-ue-scheduler.h"

#include <deque>

namespace ns3::slicing
{

/// A slot in one direction, as it is being scheduled.
struct SlotTime
{
    int64_t number;
    Nanos decided;
    Nanos onAir;
    const SlotFormat* format; //!< null if it does not carry the direction
};

/// A transport block from its first transmission until it is received or given up.
struct HarqProcess
{
    Bearer* bearer;
    RlcPdu pdu;
    TransportBlock block;
    int64_t firstSlot;
    int64_t due{0};       //!< the first slot of its next attempt
    uint32_t usesOwed{0}; //!< of that attempt, which a small quota spreads over slots
    uint32_t attempts{0};
};

/// One slice in one direction, as the parts of the MAC share it.
struct MacSlice
{
    SliceId id;
    Direction direction;
    SliceStatistics* statistics;
    const McsRule* mcsRule;
    Ptr<const UeScheduler> scheduler;
    UplinkAccess access;
    uint32_t blockHeader;

    std::vector<Bearer*> backlog{}; //!< those with bytes that the gNB knows of
    std::size_t assessed{0};        //!< how many of them have their need set for this slot
    std::deque<HarqProcess> retransmissions{};
    uint64_t turns{0};
    uint32_t ues{0};

    /// Lets the gNB schedule a bearer's bytes up to this count.
    void MakeKnown(Bearer& bearer, uint64_t count)
    {
        bearer.status.MakeKnown(count);
        if (!bearer.listed)
        {
            bearer.listed = true;
            backlog.push_back(&bearer);
        }
    }
};

} // namespace ns3::slicing

#endif // SLICING_MAC_SLICE_H
