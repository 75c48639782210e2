// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_GNB_MODELS_H
#define SLICING_GNB_MODELS_H

#include "slicing-model.h"
#include "slicing-population.h"

#include "ns3/slicing-flow-monitor-helper.h"
#include "ns3/slicing-gnb.h"
#include "ns3/slicing-radio-environment.h"

#include <map>
#include <vector>

namespace ns3::slicing
{

/// What the two models of the Gnb have in common.
class GnbModel : public Model
{
  public:
    static TypeId GetTypeId();

    TypeId GetCellType() const override;
    Ptr<Cell> AddCell(const Scenario& scenario, const Vector& position) override;

  protected:
    /// Gives a UE its place, its slice and any trace of its channel.
    static void Configure(Ue& ue, const PlacedUe& placed, const Controller& controller);

    /// Makes the QoE of an attached UE's sources count in whichever cell serves it.
    void FollowServingCell(Ptr<Ue> ue,
                           const PlacedUe& placed,
                           const std::vector<Ptr<Controller>>& controllers);

    std::vector<Ptr<Gnb>> m_gnbs;

  private:
    struct UeWithQoe
    {
        Ptr<Ue> ue;
        std::vector<Ptr<Source>> sources;
        std::size_t cell; //!< where they count
    };

    void NotifyHandover(const CellChange& change);
    void NotifyFirstCells();
    void HandOverQoe(UeWithQoe& user) const;

    Ptr<RadioEnvironment> m_environment;
    std::vector<Ptr<Controller>> m_controllers;
    std::map<uint32_t, UeWithQoe> m_uesWithQoe; //!< by id
};

/// The `slot` model: sources feed the queues, with no net devices and no IP stack.
class SlotModel : public GnbModel
{
  public:
    static TypeId GetTypeId();

    void Populate(const Scenario& scenario,
                  const std::vector<Ptr<Controller>>& controllers,
                  Presence& presence) override;
};

/// The `ip` model: UDP between the UEs and a remote host for each cell, linked to its gNB.
class IpModel : public GnbModel
{
  public:
    static TypeId GetTypeId();

    void Populate(const Scenario& scenario,
                  const std::vector<Ptr<Controller>>& controllers,
                  Presence& presence) override;
    SliceFlowMonitorHelper* GetFlowMonitor() override;

  private:
    SliceFlowMonitorHelper m_flowMonitor;
};

} // namespace ns3::slicing

#endif // SLICING_GNB_MODELS_H
