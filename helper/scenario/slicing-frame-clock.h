// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FRAME_CLOCK_H
#define SLICING_FRAME_CLOCK_H

#include "ns3/nstime.h"

namespace ns3::slicing
{

/// Sets up ns-3's simulator for RunUntilBefore. Call it again after Simulator::Destroy.
void InstallFrameClock();

/**
 * Runs ns-3 for a span, but none of the events of its last instant, which belong to the next frame.
 * Simulator::Stop would run those that were scheduled before it, and so count a packet in one
 * frame or the other by how long ago its predecessor was sent.
 */
void RunUntilBefore(Time span);

} // namespace ns3::slicing

#endif // SLICING_FRAME_CLOCK_H
