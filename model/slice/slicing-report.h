// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_REPORT_H
#define SLICING_REPORT_H

#include "slicing-qoe.h"
#include "slicing-types.h"

#include <algorithm>
#include <limits>
#include <optional>

namespace ns3::slicing
{

/// Stands for a figure that was not measured, or a mean of nothing.
constexpr double UNMEASURED = std::numeric_limits<double>::quiet_NaN();

/// How a slice stands against its SLA, over the window that ends with a frame.
struct SlaStatus
{
    double lateRatio{0}; //!< of the packets that fell due, the share that was not delivered in time
    double lossRatio{0}; //!< dropped over delivered and dropped
    double rateRatio{1}; //!< the rate delivered over the rate owed, at most 1
    bool delayMissed{false};
    bool rateMissed{false}; //!< on the frame model: there was a shortfall
    bool lossMissed{false};
    /// How far the three ratios are beyond their targets, summed: 0 exactly if the SLA is met.
    double shortfall{0};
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
    double usedRb{0};       //!< borrowed RBs and retransmissions included, per slot of a mean frame
    double backlogRb{0};    //!< RBs that would clear the backlog in one frame
    double backlogBytes{0}; //!< at the end of the frame; in the uplink, as reported to the gNB
    double bytesPerRb{0};   //!< the mean over the slice's latest arrivals: its channel quality
    /// Of the latest packets whose fate is known, the share in time; min(x, d) / d on `frame`.
    double satisfaction{1};
    /// In seconds, the mean over the packets delivered, dropped or waiting; no unit on `frame`.
    double delay{0};
    /// The mean delay of the packets behind the satisfaction, each counting at most twice the
    /// bound, and that much unless it was delivered. If unset, the rewards take `delay`.
    std::optional<double> cappedDelay;
    /// demandRb at the cell's reference MCS, whatever the channel. If unset, the same.
    std::optional<double> referenceDemandRb;
    /// All that waits for its first transmission, reported or not. If unset, backlogBytes.
    std::optional<double> unsentBytes;
    uint64_t offeredBytes{0};
    uint64_t servedBytes{0}; //!< transmitted for the first time
    uint64_t deliveredBytes{0};
    uint64_t discardedBytes{0}; //!< dropped before they were served
    uint64_t offeredPackets{0};
    uint64_t deliveredPackets{0};
    uint64_t droppedPackets{0};
    uint64_t duePackets{0};  //!< those whose delay bound ran out in this frame
    uint64_t latePackets{0}; //!< of those, the ones that were not delivered in time
    uint64_t grants{0};      //!< retransmissions included
    uint64_t retransmissions{0};
    double mcs{UNMEASURED}; //!< the mean over the grants
    SlaStatus sla;
    std::optional<QoeCounts> qoe; //!< if the controller follows sources that measure it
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

    /// \return how far the SLA is missed in the worse direction: a cost for constrained learning
    double SlaShortfall() const
    {
        return std::max(link[DOWNLINK].sla.shortfall, link[UPLINK].sla.shortfall);
    }

    bool SlaViolated() const
    {
        return Missed(&SlaStatus::delayMissed) || Missed(&SlaStatus::rateMissed) ||
               Missed(&SlaStatus::lossMissed);
    }
};

/// What happened to a UE in one slice and one direction during one frame.
struct UeLinkReport
{
    uint64_t offeredBytes{0};
    uint64_t deliveredBytes{0};
    uint64_t offeredPackets{0};
    uint64_t deliveredPackets{0};
    uint64_t droppedPackets{0};
    uint64_t latePackets{0}; //!< dropped, or delivered after the bound, in this frame
    uint64_t grants{0};      //!< retransmissions included
    uint64_t retransmissions{0};
    double usedRb{0};         //!< per slot
    double mcs{UNMEASURED};   //!< the mean over the grants
    double delay{UNMEASURED}; //!< the mean over the packets delivered, in seconds

    // At the end of the frame, if CellState::hasRadioReports.
    double backlogBytes{UNMEASURED};    //!< in its queue
    double headOfLineDelay{UNMEASURED}; //!< the age of its oldest packet, in seconds; 0 without one
    double cqi{UNMEASURED};             //!< wideband, from 0 to 15
    double sinrDb{UNMEASURED};          //!< without fast fading
};

/// What happened to a UE in one slice during one frame.
struct UeReport
{
    uint32_t id{0};         //!< as in the cell's trace sources
    bool present{false};    //!< switched on, and served by this cell at the end of the frame
    double presentShare{0}; //!< of the frame, for which that held
    PerDirection<UeLinkReport> link;

    // At the end of the frame, if CellState::hasRadioReports.
    double x{UNMEASURED}; //!< in metres
    double y{UNMEASURED};
    double couplingLossDb{UNMEASURED}; //!< to this cell; positive, antenna gain included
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
