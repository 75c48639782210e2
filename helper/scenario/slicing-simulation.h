// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SIMULATION_H
#define SLICING_SIMULATION_H

#include "slicing-frame-clock.h"
#include "slicing-model.h"

#include "ns3/slicing-frame-driver.h"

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
     * \param clock one that it shares with others; by default its own
     */
    explicit Simulation(Scenario scenario,
                        const std::vector<Ptr<Agent>>& agents = {},
                        std::shared_ptr<FrameClock> clock = {});
    ~Simulation();
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    /// \return a controller for each cell
    const std::vector<Ptr<Controller>>& GetControllers() const;

    /// Lets slices come and go, once a frame. \return what the next frame is decided from
    const CellState& Prepare(std::size_t cell = 0);

    /// Runs a frame with the agents' allocations. \return the reward, summed over all cells
    double Step();

    /**
     * Runs a frame with the caller's allocations, one for each cell. If one is refused with an
     * Error, call again; the cells before it keep the allocations that they were given.
     * \return the reward, summed over all cells
     */
    double Step(const std::vector<Allocation>& allocations);

    /// The first part of a Step, for simulations that share a clock, which their owner then runs.
    void BeginFrame(const std::vector<Allocation>* allocations = nullptr);
    /// The last part of a Step. \return the reward, summed over all cells
    double EndFrame();

    /**
     * Changes SLAs, prices or loads from the next frame on, or throws an Error and changes none.
     * \param assignments as in a [[Change]] table, such as "Slice.video.DelayBound=20ms"
     * \param cells empty for all
     */
    void Change(const std::vector<std::string>& assignments,
                const std::vector<uint32_t>& cells = {});

    /// \return the frame that has just ended, or after Prepare what that returned
    const CellState& GetState(std::size_t cell = 0) const;

    /// \return the number of frames that have ended
    uint64_t GetFrames() const;

    Ptr<Model> GetModel() const;

  private:
    void Build(const std::vector<Ptr<Agent>>& agents);
    void AddSlices(Ptr<Controller> controller);
    void CheckMinimums(const Controller& controller) const;
    void Destroy();
    double RunFrame(const std::vector<Allocation>* allocations);

    const Scenario m_scenario;
    std::shared_ptr<FrameClock> m_clock;
    Ptr<Model> m_model;
    FrameDriver m_driver;
    std::vector<const CellState*> m_states;
    Presence m_presence;
    ChangeSchedule m_changes;
    uint64_t m_frames{0};
    bool m_prepared{false};
};

} // namespace ns3::slicing

#endif // SLICING_SIMULATION_H
