// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SIMULATION_H
#define SLICING_SIMULATION_H

#include "slicing-model.h"

namespace ns3::slicing
{

/**
 * A run of a scenario, stepped frame by frame. It draws from RngSeed and RngRun as they are when
 * it is built. It owns ns-3's one simulator: only one can live at a time, and destroying it, at
 * any frame, makes room for the next.
 */
class Simulation
{
  public:
    /**
     * Throws an Error, which names the place in the scenario, for whatever would not run.
     * \param agents from CreateAgents or the caller: one for all cells, one for each, or none if
     *               the caller allocates
     */
    explicit Simulation(Scenario scenario, const std::vector<Ptr<Agent>>& agents = {});
    ~Simulation();
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    /// \return a controller for each cell
    const std::vector<Ptr<Controller>>& GetControllers() const;

    /// Lets slices and UEs come and go, once a frame. \return what the next frame is decided from
    const CellState& Prepare(std::size_t cell = 0);

    /// Runs a frame with the agents' allocations. \return the reward, summed over all cells
    double Step();

    /**
     * Runs a frame with the caller's allocations, one for each cell. If one is refused with an
     * Error, call again; the cells before it keep the allocations that they were given.
     * \return the reward, summed over all cells
     */
    double Step(const std::vector<Allocation>& allocations);

    /// \return the frame that has just ended, or after Prepare what that returned
    const CellState& GetState(std::size_t cell = 0) const;

    /// \return the number of frames that have ended
    uint64_t GetFrames() const;

    Ptr<Model> GetModel() const;

  private:
    void Build(const std::vector<Ptr<Agent>>& agents);
    void AddSlices(uint32_t cell);
    void CheckMinimums(const Controller& controller) const;
    void Destroy();
    double RunFrame();

    const Scenario m_scenario;
    Ptr<Model> m_model;
    std::vector<Ptr<Controller>> m_controllers;
    std::vector<const CellState*> m_states;
    Presence m_presence;
    uint64_t m_frames{0};
    bool m_prepared{false};
    std::size_t m_begun{0}; //!< the cells that have begun the frame
};

} // namespace ns3::slicing

#endif // SLICING_SIMULATION_H
