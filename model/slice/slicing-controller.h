// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CONTROLLER_H
#define SLICING_CONTROLLER_H

#include "slicing-agent.h"
#include "slicing-control-link.h"
#include "slicing-estimator.h"
#include "slicing-qoe-meter.h"
#include "slicing-roster.h"

#include <map>

namespace ns3::slicing
{

/**
 * Runs one cell's loop: admission, the agent's allocation, the cell's report, the reward.
 *
 * After Start, ns-3 events drive it. Otherwise the caller does: BeginFrame, then let the simulator
 * run for a frame, then EndFrame. Slices come and go only between frames.
 */
class Controller : public Object, public Sealed
{
  public:
    using FrameCallback = void (*)(const CellState& cell);
    using SliceFrameCallback = void (*)(const CellState& cell, const SliceState& slice);
    using AdmissionCallback = void (*)(SliceId id, Ptr<const Slice> slice);

    static TypeId GetTypeId();

    uint32_t GetCellId() const;

    /// Configures the cell. Call it once, before any slice is added.
    void SetCell(Ptr<Cell> cell);
    Ptr<Cell> GetCell() const;
    const Capacity& GetCapacity() const;
    void SetAgent(Ptr<Agent> agent);
    Ptr<Agent> GetAgent() const;

    /// Adds a slice, which asks for admission at its Start and leaves at its Stop.
    SliceId AddSlice(Ptr<const Slice> slice);
    /// Makes an absent slice ask for admission at the next frame between its Start and Stop.
    void Arrive(SliceId id);
    /// Makes a slice leave at the next frame, and stay away until Arrive. Its packets are dropped.
    void Leave(SliceId id);

    /// Counts the QoE of a source, if it measures any, in the reports and the SLA of a slice.
    void FollowQoe(SliceId id, Ptr<const Source> source);
    /// Lets the slice of the same name in another cell count a source, if this one follows it.
    void HandOverQoe(Ptr<const Source> source, Controller& target);
    /// \return the kinds of QoeCounts that the sources followed in a slice measure
    unsigned GetQoeKinds(SliceId id) const;

    std::size_t GetNSlices() const;
    Ptr<const Slice> GetSlice(SliceId id) const;
    /// \return the id of the slice with this name; throws an Error if there is none
    SliceId FindSlice(const std::string& name) const;
    bool IsActive(SliceId id) const;
    /// \return how often the slice was refused admission
    uint64_t GetRefusals(SliceId id) const;

    /// Throws an Error if the agent cannot serve this cell and its slices. Start calls it.
    void Validate();
    /// Runs frame after frame from now on, with ns-3 events.
    void Start();

    /// \return whether ns-3 events drive it, as they do from Start until it is disposed of
    bool IsStarted() const
    {
        return m_started;
    }

    /// \return whether a frame has begun and not ended
    bool IsInFrame() const
    {
        return m_phase >= RUNNING;
    }

    /**
     * Ends a frame that is complete but still open, because Simulator::Stop fell on its last
     * instant. Call it before reading results. A part of a frame is never reported.
     */
    void Flush();

    /// Lets slices come and go, once a frame. \return what the coming frame is decided from
    const CellState& Prepare();
    /// As Prepare, but as old as ReportDelay makes it: an allocation is for the slices of this.
    const CellState& GetReceivedState();
    /// Asks the agent, once for each state that it receives. It then observes that frame.
    const Allocation& Decide();
    /// Begins a frame with the agent's allocation.
    void BeginFrame();
    /// Begins a frame with the caller's allocation. After an Error it may be called again.
    void BeginFrame(const Allocation& allocation);
    /// The first part of EndFrame, for a caller with a reward of its own. \return the reports
    const CellState& Measure();
    /// Between Measure and EndFrame: replaces the reward of an active slice.
    void SetReward(SliceId id, const Reward& reward);
    /// Ends the frame, and shows it to the trace sinks and the agent.
    const CellState& EndFrame();

  protected:
    void DoDispose() override;

  private:
    enum Phase
    {
        ENDED,
        PREPARED,
        RUNNING,
        MEASURED
    };

    /// Brings all of a state but its slices up to date.
    void DescribeCell(CellState& state);
    Ptr<Slice> GetSliceForConfig(std::size_t id) const;
    void PrepareToBegin();
    void Apply(const Allocation& allocation, bool fromAgent);
    std::optional<Allocation>& GetDecision();
    /// Puts an action on the link, and takes the requests that are in force as the frame begins.
    void SendAction(Allocation allocation);
    /// Takes the action that arrives now, if one does, and the requests that are then in force.
    bool ReceiveAction();
    void ReceiveInFrame();
    void TraceAllocation() const;

    uint32_t m_cellId{};
    Ptr<Cell> m_cell;
    Ptr<Agent> m_agent;
    Ptr<RewardFunction> m_reward;
    Ptr<AdmissionControl> m_admission;
    double m_theta{};
    bool m_tieProcessing{};
    uint32_t m_quotaStep{};
    bool m_agentAdmits{};
    Time m_reportDelay;
    Time m_actionDelay;

    std::vector<PerDirection<DemandEstimator>> m_estimators; //!< by slice id
    std::map<SliceId, PerDirection<QoeMeter>> m_qoeMeters;
    CellState m_state;
    uint64_t m_frames{0};
    Phase m_phase{ENDED};
    std::optional<Allocation> m_decision; //!< the agent's for this frame, if there is no link
    std::optional<ControlLink> m_link;    //!< only if there is a delay
    bool m_started{false};

    TracedCallback<const CellState&> m_frameTrace;
    TracedCallback<const CellState&, const SliceState&> m_allocationTrace;
    TracedCallback<const CellState&, const SliceState&> m_reportTrace;
    TracedCallback<const CellState&, const SliceState&> m_rewardTrace;
    Roster::Trace m_admittedTrace;
    Roster::Trace m_refusedTrace;
    Roster::Trace m_leftTrace;

    Roster m_roster{m_cellId, m_admission, m_admittedTrace, m_refusedTrace, m_leftTrace};
};

} // namespace ns3::slicing

#endif // SLICING_CONTROLLER_H
