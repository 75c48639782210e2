// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ADAPTIVE_VIDEO_SOURCE_H
#define SLICING_ADAPTIVE_VIDEO_SOURCE_H

#include "slicing-transfer-source.h"

#include <vector>

namespace ns3::slicing
{

/**
 * A player that fetches a video segment by segment, as in DASH, into a playback buffer. It takes
 * the highest bit rate below the harmonic mean of its last five downloads: the rate-based rule of
 * X. Yin et al., SIGCOMM 2015.
 */
class AdaptiveVideoSource : public TransferSource
{
  public:
    static TypeId GetTypeId();
    AdaptiveVideoSource();

    void Validate() override;

  private:
    Nanos Update(Nanos now) override;
    void Complete(const File& file, Nanos time) override;
    void Abandon(Nanos now) override;

    /// Plays, or stalls, up to a time.
    void Play(Nanos until);
    double ChooseRate() const;

    std::string m_bitrates;
    Time m_segment;
    Time m_maxBuffer;

    std::vector<double> m_ladder; //!< in bit/s, rising
    std::deque<double> m_throughputs;
    Nanos m_start{-1}; //!< of the first request; negative until it is drawn
    Nanos m_clock{0};  //!< up to which the player has run
    Nanos m_buffer{0};
    bool m_stalled{false};
};

} // namespace ns3::slicing

#endif // SLICING_ADAPTIVE_VIDEO_SOURCE_H
