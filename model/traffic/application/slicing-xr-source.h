// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_XR_SOURCE_H
#define SLICING_XR_SOURCE_H

#include "slicing-real-time-source.h"

#include "ns3/data-rate.h"

namespace ns3::slicing
{

/// The video of TR 38.838 clause 5.1.1, whose sizes and jitter are truncated Gaussians.
class XrVideoSource : public RealTimeSource
{
  public:
    static TypeId GetTypeId();

    void Validate() override;

  protected:
    static TypeId AddVideoAttributes(TypeId tid, Nanos budget);

  private:
    Frame NextFrame(uint64_t number) override;

    DataRate m_rate;
    double m_frameRate{};
    bool m_jitter{};
    double m_phase{0};
};

/// Virtual or augmented reality: 30 Mbit/s in 60 frames a second, each within 10 ms.
class XrSource : public XrVideoSource
{
  public:
    static TypeId GetTypeId();
};

/// The same video, each frame within 15 ms.
class CloudGamingSource : public XrVideoSource
{
  public:
    static TypeId GetTypeId();
};

/// The uplink's pose and control of TR 38.838 clause 5.2: 100 B every 4 ms, within 10 ms.
class XrPoseSource : public RealTimeSource
{
  public:
    static TypeId GetTypeId();

  private:
    Frame NextFrame(uint64_t number) override;

    Nanos m_phase{0};
};

} // namespace ns3::slicing

#endif // SLICING_XR_SOURCE_H
