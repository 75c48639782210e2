// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_RADIO_ENVIRONMENT_H
#define SLICING_RADIO_ENVIRONMENT_H

#include "slicing-cell-selection.h"
#include "slicing-fading-model.h"
#include "slicing-interference-model.h"
#include "slicing-site-map.h"

#include "ns3/slicing-sealed.h"
#include "ns3/traced-callback.h"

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

/// A UE has changed cell. Cells count from 0, in the order in which they came to the environment.
struct CellChange
{
    Nanos time;
    uint32_t ue;
    uint32_t from;
    uint32_t to;
};

/// What a UE's channel is like at one time, without fast fading.
struct UeMeasurement
{
    Nanos time;
    uint32_t ue;
    uint32_t cell;
    double couplingLoss;       //!< in dB
    PerDirection<double> sinr; //!< in dB
};

/**
 * The air that one or more gNBs share: path loss, fading, interference and the choice of cell. It
 * runs on clocks of its own, so neither frames nor the way of driving them change the channel.
 */
class RadioEnvironment : public Object, public Sealed
{
  public:
    using HandoverCallback = void (*)(const CellChange& change);
    using MeasurementCallback = void (*)(const UeMeasurement& measurement);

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

    /// Throws an Error if the attributes contradict each other.
    void Validate() const;

    /// \return whether a UE's SINR can differ between RBGs
    bool HasSubbands() const;

    // For a Gnb.

    /// \return the mean share of their RBs that the other gNBs used in the last InterferencePeriod
    PerDirection<double> GetNeighbourLoad(const Site& site) const;
    void AddSite(Site* site);
    /// Stops all updates, since a site is gone and paths may lead to it.
    void Close();
    /// Starts following a UE, or notes that it has another site.
    void Attach(UeChannel* ue, Site* site);
    void Detach(UeChannel* ue);
    /**
     * The first call samples the UEs, now that positions and streams are set, lets them select
     * their cells, and starts the clocks.
     */
    void BeginFrame();

    // For a UeChannel.

    /// Takes note of a UE's attributes, and samples its paths.
    void Enter(UeChannel& ue);

  private:
    static TypeId AddPartAttributes(TypeId tid);

    void Start();
    void ConnectSites();
    void Follow(const Site& site);
    void Follow(UeChannel& ue);
    static void NoteSiteMove(Ptr<RadioEnvironment> environment, Ptr<const MobilityModel> mobility);
    static void NoteMove(Ptr<RadioEnvironment> environment,
                         uint32_t id,
                         Ptr<const MobilityModel> mobility);

    void Sample(UeChannel& ue);
    void SelectCell(uint32_t id);
    uint32_t GetCell(const Site* site) const;
    void DrawAhead(UeChannel& ue) const;

    /// Schedules a step for the last nanosecond before a time, and so before all else of that time.
    void ScheduleBefore(Nanos time, void (RadioEnvironment::*step)());
    void CatchUp();
    void ScheduleInterference();
    void UpdateInterference();
    void SchedulePaths();
    void UpdatePaths();
    void TraceMeasurements();

    PathLoss m_pathLoss;
    FadingModel m_fading;
    InterferenceModel m_interference;
    CellSelection m_selection;
    Vector m_wrapAround;
    Time m_pathPeriod;
    TracedCallback<const CellChange&> m_handoverTrace;
    TracedCallback<const UeMeasurement&> m_measurementTrace;

    uint64_t m_seed;
    bool m_started{false};
    uint32_t m_lastId{0};
    std::vector<Site*> m_sites;
    SiteMap m_map;
    std::map<uint32_t, UeChannel*> m_ues; //!< by id
    std::set<uint32_t> m_moving;
    std::set<uint32_t> m_moved;        //!< still UEs that, or whose sites, were put elsewhere
    std::set<uint32_t> m_drawnInOrder; //!< those whose trace needs DrawAhead
    bool m_sitesMove{false};
    bool m_pathsScheduled{false};
};

} // namespace ns3::slicing

#endif // SLICING_RADIO_ENVIRONMENT_H
