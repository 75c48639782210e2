// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CONTROLLER_H
#define SLICING_CONTROLLER_H

#include "slicing-admission.h"
#include "slicing-agent.h"
#include "slicing-cell.h"
#include "slicing-estimator.h"

#include "ns3/traced-callback.h"

namespace ns3::slicing
{

/**
 * Runs one cell's loop: admission, the agent's allocation, the cell's report, the reward.
 *
 * After Start, ns-3 events drive it. Otherwise the caller does: BeginFrame, then let the simulator
 * run for a frame, then EndFrame. Slices come and go only between frames.
 */
class Controller : public Object
{
  public:
    using FrameCallback = void (*)(const CellState& cell);
    using SliceFrameCallback = void (*)(const CellState& cell, const SliceState& slice);
    using AdmissionCallback = void (*)(SliceId id, Ptr<const Slice> slice);

    static TypeId GetTypeId();

    /// Configures the cell. Call it once, before any slice is added.
    void SetCell(Ptr<Cell> cell);
    Ptr<Cell> GetCell() const;
    uint32_t GetCellId() const;
    const Capacity& GetCapacity() const;
    void SetAgent(Ptr<Agent> agent);
    Ptr<Agent> GetAgent() const;

    /// Adds a slice, which asks for admission at its Start and leaves at its Stop.
    SliceId AddSlice(Ptr<const Slice> slice);
    /// Makes an absent slice ask for admission at the next frame, if that is between its Start and
    /// Stop.
    void Arrive(SliceId id);
    /// Makes a slice leave at the next frame, and stay away until Arrive. Its packets are dropped.
    void Leave(SliceId id);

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
    /**
     * Ends a frame that is complete but still open, because Simulator::Stop fell on its last
     * instant. Call it before reading results. A part of a frame is never reported.
     */
    void Flush();

    /// Lets slices come and go, once a frame. \return what the coming frame is decided from
    const CellState& Prepare();
    /// Begins a frame with the agent's allocation.
    void BeginFrame();
    /// Begins a frame with the caller's allocation. If that throws an Error, it may be called
    /// again.
    void BeginFrame(const Allocation& allocation);
    /// Ends the frame, and shows it to the trace sinks and the agent.
    const CellState& EndFrame();

  protected:
    void DoDispose() override;

  private:
    struct Member
    {
        Ptr<const Slice> slice;
        bool wanted{true};
        bool active{false};
        uint64_t refusals{0};
        PerDirection<DemandEstimator> estimators{};
    };

    enum Phase
    {
        ENDED,
        PREPARED,
        RUNNING
    };

    void CheckId(SliceId id) const;
    void DescribeCell();
    void Admit(SliceId id);
    void PrepareToBegin();
    void Apply(const Allocation& allocation, bool fromAgent);
    void Tick(uint64_t run);

    Ptr<Cell> m_cell;
    Ptr<Agent> m_agent;
    Ptr<RewardFunction> m_reward;
    Ptr<AdmissionControl> m_admission;
    uint32_t m_cellId{};
    double m_theta{};
    bool m_tieProcessing{};

    std::vector<Member> m_members;
    CellState m_state;
    uint64_t m_frames{0};
    Phase m_phase{ENDED};
    bool m_agentDecided{false};
    /// Ticks of another run are ignored. An EventId kept here would keep the controller alive.
    uint64_t m_run{0};

    TracedCallback<const CellState&> m_frameTrace;
    TracedCallback<const CellState&, const SliceState&> m_allocationTrace;
    TracedCallback<const CellState&, const SliceState&> m_reportTrace;
    TracedCallback<const CellState&, const SliceState&> m_rewardTrace;
    TracedCallback<SliceId, Ptr<const Slice>> m_admittedTrace;
    TracedCallback<SliceId, Ptr<const Slice>> m_refusedTrace;
    TracedCallback<SliceId, Ptr<const Slice>> m_leftTrace;
};

} // namespace ns3::slicing

#endif // SLICING_CONTROLLER_H
