// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_NR_MODEL_H
#define SLICING_NR_MODEL_H

#include "slicing-nr-radio.h"

#include "ns3/nr-point-to-point-epc-helper.h"
#include "ns3/slicing-flow-monitor-helper.h"
#include "ns3/slicing-gnb.h"
#include "ns3/slicing-model.h"
#include "ns3/slicing-nr-cell.h"
#include "ns3/slicing-population.h"

#include <memory>

namespace ns3::slicing
{

/// The `nr` model: UDP between the UEs and a remote host, through 5G-LENA and its EPC.
class NrModel : public Model
{
  public:
    static TypeId GetTypeId();

    /// \return the Gnb, whose attributes are translated, so that one [Cell] table serves all models
    TypeId GetCellType() const override;
    void Check(Scenario& scenario) const override;
    Ptr<Cell> AddCell(const Scenario& scenario, const Vector& position) override;
    void Populate(const Scenario& scenario,
                  const std::vector<Ptr<Controller>>& controllers,
                  Presence& presence) override;
    SliceFlowMonitorHelper* GetFlowMonitor() override;

  protected:
    void DoDispose() override;

  private:
    /// \return the cell that a UE hears best, or its own if UEs keep that
    uint32_t SelectCell(const PlacedUe& ue) const;
    /// \return the UEs' nodes
    NodeContainer AddUes(const std::vector<PlacedUe>& ues,
                         uint32_t cell,
                         Controller& controller,
                         Ptr<Node> server,
                         Presence& presence);

    Ptr<Gnb> m_twin; //!< the same cell on the other models; it is never run
    Ptr<NrPointToPointEpcHelper> m_epc;
    std::unique_ptr<NrRadio> m_radio;
    NetDeviceContainer m_gnbs;
    std::vector<Ptr<NrCell>> m_cells;
    SliceFlowMonitorHelper m_flowMonitor;
};

} // namespace ns3::slicing

#endif // SLICING_NR_MODEL_H
