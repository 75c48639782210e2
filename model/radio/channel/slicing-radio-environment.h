// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_RADIO_ENVIRONMENT_H
#define SLICING_RADIO_ENVIRONMENT_H

#include "slicing-path-loss.h"
#include "slicing-ue-channel.h"

#include "ns3/slicing-sealed.h"

#include <map>
#include <set>

namespace ns3::slicing
{

/// The first key of a Random that is derived from the environment's seed.
enum RadioDraws
{
    FADING_DRAWS,
    BLOCK_DRAWS,
    PREAMBLE_DRAWS,
    BACKOFF_DRAWS,
    TRACE_DRAWS
};

/**
 * The air that one or more gNBs share: path loss, fading, interference and the choice of cell. It
 * is sampled on a schedule of its own, so the channel does not depend on what is transmitted.
 */
class RadioEnvironment : public Object, public Sealed
{
  public:
    static TypeId GetTypeId();
    RadioEnvironment();

    /// Seeds fading, block errors, random access and the loss model. \return the streams used
    int64_t AssignStreams(int64_t stream);

    uint64_t GetSeed() const
    {
        return m_seed;
    }

    /// \return the loss model that the attributes describe. Call it after AssignStreams.
    Ptr<PropagationLossModel> GetLossModel();

    /// \return the carrier frequency in Hz
    double GetFrequency() const
    {
        return m_pathLoss.GetFrequency();
    }

    // For a Gnb.

    void AddSite(Site* site);
    /// Stops all updates, since a site is gone and paths may lead to it.
    void Close();
    /// Starts following a UE, or notes that it has another site.
    void Attach(UeChannel* ue, Site* site);
    void Detach(UeChannel* ue);
    /// The first call samples the UEs, now that positions and streams are set, and starts the
    /// clocks.
    void BeginFrame();

  private:
    void Start();
    void NoteNeighbours();
    void Follow(const Site& site);
    void Enter(UeChannel* ue);
    /// \return the site that the UE should be served by
    Site* Sample(UeChannel& ue);
    double GetDoppler(const UeChannel& ue) const;

    /// Schedules a step for the last nanosecond before a time, and so before all else of that time.
    void ScheduleBefore(Nanos time, void (RadioEnvironment::*step)());
    void CatchUp();
    void ScheduleInterference();
    void UpdateInterference();
    void SchedulePaths();
    void UpdatePaths();
    static void NoteSiteMove(Ptr<RadioEnvironment> environment, Ptr<const MobilityModel> mobility);
    static void NoteMove(Ptr<RadioEnvironment> environment,
                         uint32_t id,
                         Ptr<const MobilityModel> mobility);

    PathLoss m_pathLoss;
    bool m_fading{};
    double m_doppler{};
    double m_ricianK{};
    uint32_t m_interferers{};
    Time m_interferencePeriod;
    Time m_pathPeriod;
    bool m_handover{};
    double m_handoverMargin{};

    uint64_t m_seed;
    bool m_started{false};
    uint32_t m_lastId{0};
    std::vector<Site*> m_sites;
    std::map<uint32_t, UeChannel*> m_ues; //!< by id
    std::set<uint32_t> m_moving;
    std::set<uint32_t> m_moved; //!< still UEs that, or whose sites, were put elsewhere
    bool m_allVary{false};      //!< a site moves, or the loss model is random
    Nanos m_lastInterference{0};
    Nanos m_start{0};
    bool m_pathsScheduled{false};
    bool m_interferenceScheduled{false};
};

} // namespace ns3::slicing

#endif // SLICING_RADIO_ENVIRONMENT_H
