// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_METER_H
#define SLICING_METER_H

#include "slicing-deadlines.h"
#include "slicing-sla-window.h"

#include "ns3/slicing-totals.h"

namespace ns3::slicing
{

/**
 * Follows the packets of one slice in one direction, for every model with packets, at a fixed cost
 * for each. A packet is offered once, and then delivered, dropped or withdrawn once.
 */
class Meter
{
  public:
    Meter(const Sla& sla, Nanos frameLength, Nanos window);

    /**
     * Call it before BeginFrame. Packets that are under way keep their bound.
     * \param core the delay that each packet has outside the cell
     */
    void SetSla(const Sla& sla, Nanos core, Nanos frameStart);

    void BeginFrame(Nanos start);

    /// Forgets the SLA's window, for a slice that is admitted anew.
    void Restart()
    {
        m_window.Clear();
        m_verdict = {};
    }

    /**
     * \param arrival when the packet came into being, which may be before this frame
     * \param rbs the RBs that it needs, summed over slots
     */
    void Offer(Nanos arrival, uint32_t bytes, double rbs)
    {
        ++m_underWay;
        m_arrivalSum += static_cast<uint64_t>(arrival);
        m_unsentBytes += bytes;
        ++m_frame.offered;
        m_frame.counts.offeredBytes += bytes;
        m_frame.demandRbs += rbs;
        m_underWayBytes += bytes;
        m_deadlines.Offer(arrival, bytes);
    }

    /// As Offer, for a packet that another cell has withdrawn, and whose report has it as offered.
    void TakeOver(Nanos arrival, uint32_t bytes, double rbs)
    {
        Offer(arrival, bytes, rbs);
        ++m_frame.takenOver;
        m_frame.takenOverBytes += bytes;
    }

    /// Counts a grant, whose RBs and bytes go to Transmit.
    void CountGrant(uint32_t mcs, bool retransmission)
    {
        ++m_frame.grants;
        m_frame.retransmissions += retransmission;
        m_frame.mcsSum += mcs;
    }

    /// \return the bound of a packet, and the core's part of it
    const Deadlines::Budget& GetBudget(Nanos arrival) const
    {
        return m_deadlines.GetBudget(arrival);
    }

    /// \param bytes those sent for the first time, so 0 for a retransmission
    void Transmit(double rbs, uint32_t bytes)
    {
        m_frame.usedRbs += rbs;
        m_frame.servedBytes += bytes;
        m_unsentBytes -= bytes;
    }

    /// \param time of the delivery, which may be in a later frame
    void Deliver(Nanos arrival, uint32_t bytes, Nanos time)
    {
        if (time >= m_start + m_frameLength)
        {
            m_coming.push_back({arrival, time, bytes});
            return;
        }
        Nanos delay = time - arrival + GetBudget(arrival).core;
        m_delays.push_back(delay);
        ++m_frame.counts.delivered;
        m_frame.counts.deliveredBytes += bytes;
        m_frame.delaySum += static_cast<double>(delay);
        Settle(arrival, bytes);
        m_deadlines.Deliver(arrival, bytes, delay);
    }

    /**
     * A packet that is dropped because its UE or slice left counts in the totals only.
     * \param unsentBytes the part of the packet that had not been transmitted
     */
    void Drop(Nanos arrival, uint32_t bytes, uint32_t unsentBytes, Nanos time, DropReason reason);

    /// Takes back a packet that goes on in another cell, as if it had not been offered here.
    void Withdraw(Nanos arrival, uint32_t bytes, uint32_t unsentBytes);

    /**
     * \param slots those that carry this direction in a mean frame
     * \return the frame's report, but for the reported backlog and the estimate
     */
    LinkReport EndFrame(double slots);

    /// \return the bytes that have been offered, and neither transmitted nor dropped
    uint64_t GetUnsentBytes() const
    {
        return m_unsentBytes;
    }

    /// \return the packets of the frames that have ended
    const PacketTotals& GetTotals() const
    {
        return m_totals;
    }

  private:
    struct Frame
    {
        SlaWindow::Counts counts;
        uint64_t offered{0};
        uint64_t takenOver{0};
        uint64_t takenOverBytes{0};
        uint64_t withdrawn{0};
        uint64_t withdrawnBytes{0};
        decltype(PacketTotals::droppedBy) droppedBy{};
        uint64_t grants{0};
        uint64_t retransmissions{0};
        uint64_t mcsSum{0};
        double usedRbs{0};
        uint64_t servedBytes{0};
        uint64_t discardedBytes{0};
        double demandRbs{0};
        double delaySum{0};
    };

    struct Coming
    {
        Nanos arrival;
        Nanos time;
        uint32_t bytes;
    };

    /// Ends a packet's time under way.
    void Settle(Nanos arrival, uint32_t bytes)
    {
        --m_underWay;
        m_underWayBytes -= bytes;
        m_arrivalSum -= static_cast<uint64_t>(arrival);
    }

    void Excuse(Nanos arrival, uint32_t bytes, uint32_t unsentBytes);
    void AddFrameToTotals();
    void Judge(LinkReport& report);

    Nanos m_frameLength;
    Nanos m_start{0};
    uint64_t m_underWay{0};
    uint64_t m_underWayBytes{0};
    /// Of the packets under way. It may wrap, since only differences are used.
    uint64_t m_arrivalSum{0};
    uint64_t m_unsentBytes{0};
    double m_bytesPerRb{0};
    Frame m_frame;
    std::vector<Nanos> m_delays; //!< of this frame
    PacketTotals m_totals;
    std::vector<Coming> m_coming;
    std::size_t m_windowFrames;
    SlaWindow m_window;
    Deadlines m_deadlines;
    Deadlines::Verdict m_verdict; //!< the latest that judged any packet
    std::size_t m_verdictAge{0};  //!< in frames
};

} // namespace ns3::slicing

#endif // SLICING_METER_H
