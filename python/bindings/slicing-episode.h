// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_EPISODE_H
#define SLICING_EPISODE_H

#include "slicing-action-encoding.h"
#include "slicing-value-table.h"

#include "ns3/slicing-recorder.h"
#include "ns3/slicing-simulation.h"

#include <chrono>

namespace ns3::slicing
{

/// A member's rows of the arrays that Python reads and writes.
struct MemberArrays
{
    double* action;
    float* observation; //!< in the encoding that TorchScriptAgent uses
    double* reward;
    double* sliceRewards;
    ValueArrays values; //!< of the frame that has ended
    ValueArrays seen;   //!< of the reports that have reached the agent
};

/// Shares the arrays' reward among the active slices or, if it is not a number, gives each its own.
void PaySlices(const std::vector<Ptr<Controller>>& controllers,
               uint32_t rows,
               const MemberArrays& arrays);

/// How a member begins an episode.
struct EpisodeStart
{
    uint64_t run;
    std::vector<std::string> overrides;
    std::string out;  //!< the folder for the result files, if any
    std::string name; //!< of the agent, in those files
    bool overwrite;
};

/// One run of a scenario, in the steps into which a member of an Environment divides a frame.
class Episode
{
  public:
    /// What all episodes of an environment share.
    struct Format
    {
        const EnvironmentOptions& options;
        const ScenarioShape& shape;
        const ActionEncoding& actions;
        const ValueTable& values;
    };

    /// Whose reward a frame gets.
    enum Payment
    {
        SCENARIO,
        CALLER, //!< see PaySlices
        NONE
    };

    Episode(const Format& format,
            const Scenario& scenario,
            const EpisodeStart& start,
            const std::vector<Ptr<Agent>>& agents,
            std::shared_ptr<FrameClock> clock,
            const MemberArrays& arrays);

    /// Writes the built-in agents' decision as an action.
    void Act();

    /// Begins a frame, which the caller then lets the clock run.
    void Begin(bool withAction);

    /// Writes the frame's values, for a reward function.
    void Measure();

    /// Ends the frame, and writes its values and the next observation.
    void Conclude(Payment payment);

    uint64_t GetWarmUpFrames() const
    {
        return m_warmUp;
    }

    /// \return for how many steps the ReportDelay holds a frame's report back
    uint64_t GetReportFrames() const;

    Simulation& GetSimulation()
    {
        return m_simulation;
    }

  private:
    /// Makes RngRun that of this episode, for whatever is seeded late.
    void UseRun() const;
    void Observe();
    void Finish();

    const Format m_format;
    const MemberArrays m_arrays;
    const uint64_t m_run;
    const uint64_t m_warmUp;
    const bool m_hasAgents;
    Simulation m_simulation;
    const std::vector<Ptr<Controller>>& m_controllers;
    std::vector<const CellState*> m_states;
    std::vector<const CellState*> m_received;
    std::vector<Allocation> m_allocations;

    std::unique_ptr<Recorder> m_recorder;
    RunDescription m_description;
    std::string m_name;
    bool m_tookActions{false};
    std::chrono::steady_clock::time_point m_recordedSince;
    uint64_t m_unpaidFrames{0};
};

} // namespace ns3::slicing

#endif // SLICING_EPISODE_H
