// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FRAME_CLOCK_H
#define SLICING_FRAME_CLOCK_H

#include "ns3/nstime.h"

namespace ns3::slicing
{

/// Owns ns-3's simulator, of which a process has one, and runs it a frame at a time.
class FrameClock
{
  public:
    /// Throws an Error if the simulator is in use.
    FrameClock();
    /// Destroys the simulator, with its nodes and events.
    ~FrameClock();
    FrameClock(const FrameClock&) = delete;
    FrameClock& operator=(const FrameClock&) = delete;

    /**
     * Runs ns-3 for a span, but none of the events of its last instant, which belong to the next
     * frame. Simulator::Stop would run those that were scheduled before it, and so count a packet
     * in one frame or the other by how long ago its predecessor was sent.
     */
    void Run(Time span);
};

} // namespace ns3::slicing

#endif // SLICING_FRAME_CLOCK_H
