// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SIGNALLING_H
#define SLICING_SIGNALLING_H

#include "slicing-mac-slice.h"

#include <tuple>

namespace ns3::slicing
{

/**
 * How the gNB comes to schedule data that it does not simply see: scheduling requests, random
 * access, buffer status reports, configured and semi-persistent grants, and the RLC's status
 * reports. It raises what is known of each bearer at the slot from which that can be served.
 */
class Signalling
{
  public:
    Signalling(const RadioParameters& parameters,
               const Carrier& carrier,
               const RadioEnvironment& environment);

    /// Starts a request from this slot on, unless the bearer's data will be reported without one.
    void Request(Bearer& bearer, int64_t slot);

    /// Sends the buffer status report that rides on a transmission.
    void ReportBuffer(Bearer& bearer, int64_t slot);

    /// Has the RLC retransmit a PDU. \param slot in which HARQ gave it up
    void SendStatusReport(Bearer& bearer, int64_t slot);

    /// Forgets all that is under way for a bearer.
    void Cancel(Bearer& bearer);

    /// \return the first slot in which Run has something to do
    int64_t NextSlot() const
    {
        return m_timers.empty() ? INT64_MAX : m_timers.front().slot;
    }

    /// Puts the bearers that become known in this slot into their backlogs. \return the directions
    PerDirection<bool> Run(int64_t slot);

  private:
    enum Event
    {
        OCCASION,     //!< the UE may send a request, a preamble or its data
        REPORT,       //!< the gNB learns that so many bytes have arrived since the start
        RAW_REPORT,   //!< the gNB takes so many bytes to be waiting, whatever it believed before
        STATUS_REPORT //!< the RLC learns of a lost PDU
    };

    struct Timer
    {
        int64_t slot;
        uint64_t order;
        Bearer* bearer;
        Event event;
        uint64_t bytes;

        bool operator<(const Timer& other) const
        {
            return std::tie(slot, order) > std::tie(other.slot, other.order);
        }
    };

    bool IsRaw(const Bearer& bearer) const;
    void Push(int64_t slot, Bearer& bearer, Event event, uint64_t bytes = 0);
    void AwaitOccasion(Bearer& bearer, int64_t slot);
    void SendBsr(Bearer& bearer, uint64_t bytes, int64_t slot);
    /// \return the first slot for data that a UE asks for in this one
    int64_t GetGrantedSlot(int64_t slot) const;
    void UseOccasion(Bearer& bearer, int64_t slot);
    void ResolveContention(int64_t slot);

    const RadioParameters& m_parameters;
    const Carrier& m_carrier;
    const RadioEnvironment& m_environment;
    int64_t m_rlcRoundTrip;
    int64_t m_accessDelay;
    int64_t m_accessBackoff;
    std::vector<Timer> m_timers; //!< a heap
    uint64_t m_order{0};
    std::vector<std::pair<uint64_t, Bearer*>> m_contenders; //!< with their slice and preamble
};

} // namespace ns3::slicing

#endif // SLICING_SIGNALLING_H
