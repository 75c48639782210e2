// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_REPORT_H
#define SLICING_REPORT_H

#include "slicing-types.h"

namespace ns3::slicing
{

/// How a slice stands against its SLA, over the window that ends with a frame.
struct SlaStatus
{
    double lateRatio{0}; //!< of the packets that fell due, the share that was not delivered in time
    double lossRatio{0}; //!< dropped over delivered and dropped
    double rateRatio{1}; //!< the rate delivered over the rate owed, at most 1
    bool delayMissed{false};
    bool rateMissed{false}; //!< on the frame model: there was a shortfall
    bool lossMissed{false};
};

/**
 * What happened to a slice in one direction during one frame. RB figures are per slot, and bytes
 * are those of IP packets. Bytes, packets and the backlog are 0 on the frame model.
 */
struct LinkReport
{
    bool idle{true};        //!< nothing arrived, and nothing was under way
    double demandRb{0};     //!< RBs needed for the frame's arrivals, at each UE's MCS
    double estimatedRb{0};  //!< the next frame's demand by equation 6.5 of the thesis
    double usedRb{0};       //!< borrowed RBs and retransmissions included
    double backlogRb{0};    //!< RBs that would clear the backlog in one frame
    double backlogBytes{0}; //!< at the end of the frame; in the uplink, as reported to the gNB
    double bytesPerRb{0};   //!< the mean over the slice's latest arrivals: its channel quality
    double satisfaction{1}; //!< bytes served over bytes waiting; min(x, d) / d on the frame model
    double delay{0};        //!< D, in seconds; without a unit on the frame model
    double refusedBytes{
        0}; //!< lost for want of buffer or backhaul, which would else still be waiting
    double refusedDelay{0}; //!< how long they would have waited, in seconds
    uint64_t offeredBytes{0};
    uint64_t servedBytes{0};
    uint64_t discardedBytes{0}; //!< dropped before they were served
    uint64_t offeredPackets{0};
    uint64_t deliveredPackets{0};
    uint64_t droppedPackets{0};
    uint64_t duePackets{0};  //!< those whose delay bound ran out in this frame
    uint64_t latePackets{0}; //!< of those, the ones that were not delivered in time
    SlaStatus sla;
};

/// What happened to a slice during one frame.
struct SliceReport
{
    PerDirection<LinkReport> link;
    double delayBound{1};     //!< L, in the unit of the delay
    double usedProcessing{0}; //!< as a share of the cell's capacity, like the two below
    double usedBuffer{0};     //!< the peak
    double usedBackhaul{0};
    uint32_t ues{0};

    /// \return the delay of the worse direction
    double Delay() const
    {
        return link[link[UPLINK].delay > link[DOWNLINK].delay ? UPLINK : DOWNLINK].delay;
    }

    /// \return whether a part of the SLA, such as &SlaStatus::delayMissed, is missed in either
    /// direction
    bool Missed(bool SlaStatus::*part) const
    {
        return link[DOWNLINK].sla.*part || link[UPLINK].sla.*part;
    }

    bool SlaViolated() const
    {
        return Missed(&SlaStatus::delayMissed) || Missed(&SlaStatus::rateMissed) ||
               Missed(&SlaStatus::lossMissed);
    }
};

/// What a slice earned in one frame.
struct Reward
{
    double fee{0};
    double rbPenalty{0};
    double delayPenalty{0};
    double cost{0}; //!< the price of the resources reserved

    double Total() const
    {
        return fee - rbPenalty - delayPenalty - cost;
    }
};

} // namespace ns3::slicing

#endif // SLICING_REPORT_H
