// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_VOIP_SOURCE_H
#define SLICING_VOIP_SOURCE_H

#include "slicing-real-time-source.h"

namespace ns3::slicing
{

/**
 * One side of a call, by the two-state Markov chain of TR 36.814 and ITU-R M.2135: a frame of
 * speech every 20 ms in a talk spurt, and a silence descriptor (SID) every 160 ms between spurts.
 */
class VoipSource : public RealTimeSource
{
  public:
    static TypeId GetTypeId();

  private:
    Frame NextFrame(uint64_t number) override;

    Time m_meanTalk;
    Time m_meanSilence;
    uint32_t m_speechSize{};
    uint32_t m_sidSize{};

    Nanos m_time{0};
    bool m_talking{false};
    uint64_t m_silentFrames{0};
};

} // namespace ns3::slicing

#endif // SLICING_VOIP_SOURCE_H
