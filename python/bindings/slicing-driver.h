// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_DRIVER_H
#define SLICING_DRIVER_H

#include "ns3/slicing-controller.h"

#include <map>
#include <memory>

namespace ns3::slicing
{

/// Runs an agent, through a Controller, on a cell that another simulator plays.
class Driver
{
  public:
    using Attributes = std::map<std::string, std::string>;

    /// What the other simulator says of a slice's frame.
    struct Outcome
    {
        SliceReport report;
        Reward reward;
    };

    /// \param run seeds the agent as RngRun seeds that of a scenario's first cell
    Driver(const std::string& agent,
           const Attributes& attributes,
           uint64_t run,
           const Capacity& capacity,
           Time frameDuration);

    /// Adds a slice, which is active from the next frame on.
    void AddSlice(const Attributes& attributes);

    /// Makes a slice come back or leave at the next frame.
    void SetPresent(const std::string& slice, bool present);

    /// Begins a frame. \return the active slices with their quotas
    const CellState& Decide();

    /// Ends the frame. \param outcomes one for each active slice, by name
    void Observe(std::map<std::string, Outcome> outcomes);

    /// Begins an episode, in which all slices are present and have no history.
    void Reset();

    void Save(const std::string& file);
    void Load(const std::string& file);
    Agent& GetAgent();

  private:
    void ExpectNoFrame(const char* call) const;

    const Capacity m_capacity;
    const Time m_frameDuration;
    Ptr<Agent> m_agent;
    std::set<std::string> m_chosen; //!< the attributes that the agent was made with
    Ptr<Controller> m_controller;
    std::shared_ptr<std::map<std::string, Outcome>> m_outcomes;
    std::vector<uint64_t> m_refusals; //!< of each slice, those that the caller has been told of
    bool m_validated{false};
    bool m_running{false};
};

} // namespace ns3::slicing

#endif // SLICING_DRIVER_H
