// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ENVIRONMENT_H
#define SLICING_ENVIRONMENT_H

#include "ns3/slicing-action-table.h"
#include "ns3/slicing-simulation.h"

#include <memory>
#include <thread>

namespace ns3::slicing
{

/// Episodes of a scenario, observed and allocated in the encoding that TorchScriptAgent uses.
class Environment
{
  public:
    struct Encoding
    {
        uint32_t maxSlices;  //!< 0 takes the scenario's number of slices
        uint32_t resources;  //!< that an action has shares of; 0 for the actions of ActionTable
        uint32_t actionStep; //!< as for ActionTable
    };

    /// Builds the scenario once, so that it throws an Error for whatever would not run.
    Environment(Scenario scenario, const Encoding& encoding);

    /// Begins an episode with this RngRun.
    void Reset(uint64_t run);

    /**
     * Runs a frame. An action that is refused with an Error changes nothing.
     * \param action cell by cell, the shares or the number of a joint action
     * \return the reward, summed over slices and cells
     */
    double Step(const std::vector<double>& action);

    /// Frees the simulator, until the next Reset.
    void Close();

    /// \return the cells' observations, one after another
    const std::vector<float>& GetObservation() const;

    /// \return the last frame, as GetFrameColumns() by cells by rows; 0 where a slice was absent
    const std::vector<double>& GetFrame() const;

    /// \return "active", and then the names of the standard fields
    static std::vector<std::string> GetFrameColumns();

    const Scenario& GetScenario() const;
    const std::vector<std::string>& GetSliceNames() const;
    uint32_t GetRows() const;
    /// \return the number of joint actions, or 0 if actions are shares
    uint32_t GetActions() const;

  private:
    void Build(uint64_t run);
    void ListActions(uint32_t step);
    Allocation Decode(const CellState& state, const std::vector<double>& action) const;
    void Record();
    void Observe();

    const Scenario m_scenario;
    const uint32_t m_cells;
    const uint32_t m_rows;
    const uint32_t m_resources;
    std::vector<std::string> m_names;
    std::optional<ActionTable> m_table;
    std::unique_ptr<Simulation> m_simulation;
    std::thread::id m_thread;
    std::vector<float> m_observation;
    std::vector<double> m_frame;
};

} // namespace ns3::slicing

#endif // SLICING_ENVIRONMENT_H
