// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_MODEL_H
#define SLICING_MODEL_H

#include "slicing-presence.h"
#include "slicing-scenario.h"

#include "ns3/slicing-controller.h"

namespace ns3::slicing
{

class SliceFlowMonitorHelper;

/**
 * Builds the cells and UEs of a Simulation, and assigns their streams. A registered subclass such
 * as SlotModel is what `--model=slot` selects.
 */
class Model : public Object
{
  public:
    static TypeId GetTypeId();

    /// \return the type whose attributes the [Cell] table sets
    virtual TypeId GetCellType() const = 0;

    /// Throws an Error for what the model cannot honour, and adds to the notes.
    virtual void Check(Scenario& scenario) const;

    /// \return the cell, which the caller gives to its controller
    virtual Ptr<Cell> AddCell(const Scenario& scenario, const Vector& position) = 0;

    /// Adds the UEs and their traffic, once all cells have their controllers and slices.
    virtual void Populate(const Scenario& scenario,
                          const std::vector<Ptr<Controller>>& controllers,
                          Presence& presence);

    /// \return null if the model has none
    virtual SliceFlowMonitorHelper* GetFlowMonitor();

    /// \return the content of flowmon.xml, or nothing if the model has no FlowMonitor
    std::string GetFlowMonitorXml();
};

/// The `frame` model.
class FrameModel : public Model
{
  public:
    static TypeId GetTypeId();

    TypeId GetCellType() const override;
    Ptr<Cell> AddCell(const Scenario& scenario, const Vector& position) override;
};

} // namespace ns3::slicing

#endif // SLICING_MODEL_H
