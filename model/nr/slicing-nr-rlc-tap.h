// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_NR_RLC_TAP_H
#define SLICING_NR_RLC_TAP_H

#include "ns3/slicing-hosted-queue.h"

namespace ns3
{
class NrDataRadioBearerInfo;
class NrMacSapProvider;
} // namespace ns3

namespace ns3::slicing
{

/// The bytes of the header that PDCP has added to the packets of a queue.
constexpr uint32_t NR_PDCP_BYTES = 2;

/**
 * Routes one end of a 5G-LENA data bearer through two queues, unless that has been done.
 * \param mac what the RRC has put below the RLC
 * \param sending holds the packets between PDCP and RLC, until the MAC asks for bytes
 * \param receiving is told of each packet that the RLC delivers
 */
void TapRlc(NrDataRadioBearerInfo& bearer,
            NrMacSapProvider* mac,
            std::shared_ptr<HostedQueue> sending,
            std::shared_ptr<HostedQueue> receiving);

} // namespace ns3::slicing

#endif // SLICING_NR_RLC_TAP_H
