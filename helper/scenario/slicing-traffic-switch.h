// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TRAFFIC_SWITCH_H
#define SLICING_TRAFFIC_SWITCH_H

#include "slicing-population.h"

#include "ns3/slicing-traffic-helper.h"

namespace ns3::slicing
{

/// Lets a UE's applications send only while both it and its slice are in the cell.
struct TrafficSwitch
{
    /// Sets one of the three conditions.
    void Set(bool TrafficSwitch::*condition, bool value);

    std::vector<Ptr<TrafficApplication>> applications;
    bool uePresent{false};
    bool sliceActive{false};
    bool connected{true};
};

/// The switches of a cell, which follow its slices for as long as its controller lives.
class TrafficSwitches
{
  public:
    explicit TrafficSwitches(Controller& controller);

    /// Installs the sources of a UE as applications, behind a switch.
    std::shared_ptr<TrafficSwitch> Install(const TrafficHelper& traffic,
                                           Ptr<Node> server,
                                           const PlacedUe& ue);

  private:
    using BySlice = std::map<SliceId, std::vector<std::shared_ptr<TrafficSwitch>>>;

    static void SetSliceActive(std::shared_ptr<BySlice> switches,
                               bool active,
                               SliceId id,
                               Ptr<const Slice> slice);

    std::shared_ptr<BySlice> m_switches{std::make_shared<BySlice>()};
};

} // namespace ns3::slicing

#endif // SLICING_TRAFFIC_SWITCH_H
