// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CELL_HELPER_H
#define SLICING_CELL_HELPER_H

#include "ns3/object-factory.h"
#include "ns3/slicing-controller.h"

#include <optional>

namespace ns3::slicing
{

/// Gives cells the same slices, and each a controller and an agent. A subclass makes the cells.
class CellHelper
{
  public:
    virtual ~CellHelper() = default;

    /// Sets an attribute of the cells to be made.
    void SetCellAttribute(const std::string& name, const AttributeValue& value);
    /// Sets an attribute of the Controller objects to be made, such as Reward.
    void SetControllerAttribute(const std::string& name, const AttributeValue& value);
    /// Gives each cell an agent of its own, by a name such as "double-dqn" or a TypeId.
    void SetAgent(const std::string& name);
    /// Sets an attribute of those agents. Call it after SetAgent.
    void SetAgentAttribute(const std::string& name, const AttributeValue& value);
    /// Makes all cells share one agent.
    void SetAgent(Ptr<Agent> agent);

    /**
     * Adds a slice to all cells, also in mid-run.
     * \param attributes further names and values, such as {{"MinRb", "8"}, {"DelayBound", "5ms"}}
     */
    Ptr<Slice> AddSlice(const std::string& name,
                        Service service,
                        const std::vector<std::pair<std::string, std::string>>& attributes = {});
    void AddSlice(Ptr<Slice> slice);

    /// \return the controllers, in the order in which the gNBs were installed
    std::vector<Ptr<Controller>> GetControllers() const;

    /// Seeds the agents. \return the number of streams used
    virtual int64_t AssignStreams(int64_t stream) const;

  protected:
    explicit CellHelper(TypeId cellType);

    /**
     * \param id the CellId; by default, the number of cells that this helper has made
     * \return a controller for the cell, which starts with the simulation
     */
    Ptr<Controller> Control(Ptr<Cell> cell, std::optional<uint32_t> id = {});

    ObjectFactory m_cell;

  private:
    ObjectFactory m_controller;
    ObjectFactory m_agent;
    Ptr<Agent> m_sharedAgent;
    std::vector<Ptr<Slice>> m_slices;
    std::vector<Ptr<Controller>> m_controllers;
};

} // namespace ns3::slicing

#endif // SLICING_CELL_HELPER_H
