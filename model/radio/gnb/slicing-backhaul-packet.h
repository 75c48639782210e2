// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_BACKHAUL_PACKET_H
#define SLICING_BACKHAUL_PACKET_H

#include "slicing-ue.h"

#include <functional>

namespace ns3::slicing
{

struct BackhaulPacket;

/// A real link by which packets go on when the backhaul lets them.
using BackhaulExit = std::function<void(const BackhaulPacket&)>;

/// A downlink packet in front of the backhaul. It stays in line whatever becomes of its UE.
struct BackhaulPacket
{
    Ptr<Ue> ue;
    Bearer* bearer;
    SliceId slice; //!< in the cell where it was offered
    Sdu sdu;
    const BackhaulExit* exit; //!< null if it is then at the gNB
};

} // namespace ns3::slicing

#endif // SLICING_BACKHAUL_PACKET_H
