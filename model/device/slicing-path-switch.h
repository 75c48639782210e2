// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PATH_SWITCH_H
#define SLICING_PATH_SWITCH_H

#include "slicing-ip-routes.h"

#include "ns3/event-id.h"
#include "ns3/nstime.h"

#include <functional>
#include <map>
#include <set>

namespace ns3::slicing
{

class GnbNetDevice;
class UeNetDevice;

/**
 * Keeps a UE's traffic on the links of the gNB that serves it (TS 38.300 clause 9.2.3.2).
 *
 * Each node of the core routes the UE, and the networks behind it, as it routes the new gNB. A node
 * whose next hop changes sends an end marker down the old path. Until all have arrived, the old gNB
 * forwards what reaches it, and the new one holds what comes by the new path.
 */
class PathSwitch
{
  public:
    explicit PathSwitch(UeNetDevice& ue);
    PathSwitch(const PathSwitch&) = delete;
    PathSwitch& operator=(const PathSwitch&) = delete;

    /**
     * \param timeout the longest wait for the end markers
     * \return false, with nothing changed, if no core joins the two gNBs
     */
    bool Switch(GnbNetDevice& from, GnbNetDevice& to, Time timeout);

    /// \return whether a packet that reaches this gNB must wait for the end markers
    bool Holds(const GnbNetDevice& gnb) const
    {
        return m_switching && &gnb == m_to;
    }

    /// \param submit is called when the wait is over
    void Hold(const FlowKey& key, std::function<void()> submit);

    /// Counts a packet into a gNB's BackhaulQueueDisc, which an end marker overtakes.
    void EnterBackhaul(const GnbNetDevice& gnb);
    /// Counts it out again, when it has reached the gNB or is known to be lost.
    void LeaveBackhaul(const GnbNetDevice& gnb);
    /// \return whether any are counted in, for this gNB or another on its node
    bool IsInBackhaul(const GnbNetDevice& gnb) const;

    /// \return whether the packet is an end marker, of this switch or of an earlier one
    bool IsEndMarker(const Packet& packet) const;
    void TakeEndMarker(const Packet& packet);

    /// Lets go of all nodes and packets, when the simulation ends.
    void Abandon();

  private:
    std::vector<IpPrefix> ListPrefixes(GnbNetDevice& from) const;
    /// Routes a prefix towards the new gNB. \return the hop that it has left, if it has changed
    NextHop Redirect(Ptr<Node> node, const IpPrefix& prefix);
    void Finish();
    /// Lets the earlier gNBs that expect no more packets route the UE as all other nodes do.
    void EndForwarding();

    UeNetDevice& m_ue;
    bool m_switching{false};
    GnbNetDevice* m_to{nullptr};
    std::vector<IpPrefix> m_prefixes;
    std::map<std::pair<uint32_t, IpBytes>, NextHop> m_routes; //!< by node and network
    std::set<uint64_t> m_markers;                             //!< the uids of those on their way
    std::set<uint64_t> m_awaited;                             //!< of these, this switch's
    std::multimap<uint8_t, std::function<void()>> m_held;     //!< by hop limit
    std::map<uint32_t, uint64_t> m_inBackhaul;                //!< packets, by the node of their gNB
    std::set<Ptr<Node>> m_forwarding; //!< earlier gNBs that still route the UE to their radio
    EventId m_timeout;
};

} // namespace ns3::slicing

#endif // SLICING_PATH_SWITCH_H
