// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_UE_CHANNEL_H
#define SLICING_UE_CHANNEL_H

#include "slicing-fading.h"
#include "slicing-site.h"

#include "ns3/nstime.h"
#include "ns3/slicing-law.h"

#include <memory>
#include <vector>

namespace ns3::slicing
{

class PacketPort;

/// The radio paths of a UE. The RadioEnvironment keeps them up to date.
class UeChannel
{
  public:
    struct Path
    {
        Site* site;
        double gain;
    };

    /// \return the linear SINR
    double GetSinr(Direction direction, Nanos time)
    {
        if (HasTrace())
        {
            return ReadTrace(time);
        }
        if (m_version != site->version)
        {
            UpdateMeans();
        }
        return fading ? m_mean[direction] * (*fading)[direction].GetGain(time) : m_mean[direction];
    }

    /// Notes RBs that the UE used, as they disturb other cells.
    void Occupy(Direction direction, uint32_t rbs)
    {
        if (!site->hasNeighbours)
        {
            return;
        }
        if (direction == DOWNLINK)
        {
            site->downlinkRbs += rbs;
            return;
        }
        if (uplinkRbs == 0)
        {
            site->transmitters.push_back(this);
        }
        uplinkRbs += rbs;
    }

    bool HasTrace() const
    {
        return sinrTrace || cqiTrace;
    }

    void SetPaths(double gain, std::vector<Path> interferers);

    const std::vector<Path>& GetInterferers() const
    {
        return m_interferers;
    }

    uint32_t id{0}; //!< from 1, in the order of first attachment to the environment
    bool present{true};
    bool entered{false};       //!< the environment has set up its fading
    PacketPort* port{nullptr}; //!< null on the slot model
    uint64_t traceSeed{0};
    uint64_t uplinkRbs{0};

    // Attributes of a Ue.
    Ptr<MobilityModel> mobility;
    Time tracePeriod;
    Ptr<Law> sinrTrace; //!< GetSinr reads the members from here to m_mean, so they lie together
    Ptr<Law> cqiTrace;

    std::unique_ptr<PerDirection<Fading>> fading;
    Site* site{nullptr};

  private:
    static constexpr uint64_t STALE = UINT64_MAX;

    void UpdateMeans();
    double ReadTrace(Nanos time);

    uint64_t m_version{STALE};
    PerDirection<double> m_mean{};
    double m_gain{1};
    std::vector<Path> m_interferers;
    /// Recent steps of a trace, plus 1, and their SINR.
    std::array<std::pair<uint64_t, double>, 16> m_samples{};
};

} // namespace ns3::slicing

#endif // SLICING_UE_CHANNEL_H
