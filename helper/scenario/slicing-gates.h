// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_GATES_H
#define SLICING_GATES_H

#include "slicing-population.h"

#include "ns3/slicing-traffic-helper.h"

namespace ns3::slicing
{

/// Lets a UE's applications send only while both it and its slice are in the cell.
struct Gate
{
    /// Sets one of the three conditions.
    void Set(bool Gate::*condition, bool value);

    std::vector<Ptr<TrafficApplication>> applications;
    bool uePresent{false};
    bool sliceActive{false};
    bool connected{true};
};

/// The gates of a cell, which follow its slices for as long as its controller lives.
class Gates
{
  public:
    explicit Gates(Controller& controller);

    /// Installs the sources of a UE as applications, behind a gate.
    std::shared_ptr<Gate> Install(const TrafficHelper& traffic,
                                  Ptr<Node> server,
                                  const PlacedUe& ue);

  private:
    using BySlice = std::map<SliceId, std::vector<std::shared_ptr<Gate>>>;

    static void SetSliceActive(std::shared_ptr<BySlice> gates,
                               bool active,
                               SliceId id,
                               Ptr<const Slice> slice);

    std::shared_ptr<BySlice> m_gates{std::make_shared<BySlice>()};
};

} // namespace ns3::slicing

#endif // SLICING_GATES_H
