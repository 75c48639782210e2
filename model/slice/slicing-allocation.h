// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ALLOCATION_H
#define SLICING_ALLOCATION_H

#include "slicing-types.h"

#include <map>
#include <optional>

namespace ns3::slicing
{

/// What an agent asks for one slice. The controller derives whatever is left unset.
using Request = PerResource<std::optional<double>>;

/// An agent's answer for one frame. It need not be feasible: see MakeFeasible.
class Allocation
{
  public:
    /// Asks for RBs per slot, in both directions.
    void SetRb(SliceId slice, double rbs)
    {
        (*this)[slice][DOWNLINK_RB] = rbs;
    }

    /// \return the slice's request, as in `allocation[id][PROCESSING] = 0.5`
    Request& operator[](SliceId slice)
    {
        // Slices mostly come in order of id.
        return m_requests.try_emplace(m_requests.end(), slice)->second;
    }

    auto begin() const
    {
        return m_requests.begin();
    }

    auto end() const
    {
        return m_requests.end();
    }

  private:
    std::map<SliceId, Request> m_requests;
};

/// What a slice holds during a frame: whole RBs, and shares from 0 to 1.
struct Quota
{
    PerResource<double> amount{};
    PerResource<bool> derived{}; //!< the agent left it unset

    uint32_t Rb(Direction direction) const
    {
        return static_cast<uint32_t>(amount[direction]);
    }
};

/// What a cell has to give.
struct Capacity
{
    PerDirection<uint32_t> rb{}; //!< per slot; the frame model has no uplink
    double processing{0};        //!< in multiples of what the full band needs; 0 means no limit
    uint64_t bufferBytes{0};     //!< 0 means no limit
    uint64_t backhaulBps{0};     //!< 0 means no limit
    bool processingTied{false};  //!< processing follows the RBs, whatever the agent asks
    bool hasPackets{false};      //!< false on the frame model
    uint32_t slaFrames{1};       //!< the frames over which an SLA is judged
    PerDirection<double> slotShare{1, 1}; //!< of the slots, those that carry each direction
    bool lends{false};                    //!< a slice may be served beyond its RB quota

    /// \return the sum that quotas must keep within: the RB count, or 1 for a share
    double Total(Resource resource) const
    {
        return resource <= UPLINK_RB ? rb[resource] : 1;
    }

    /// \return whether the resource exists in a limited amount, so that allocating it has an effect
    bool Limits(Resource resource) const;

    /// \return the RBs of the narrower direction, which the minimums must fit in
    uint32_t NarrowestBand() const;
};

} // namespace ns3::slicing

#endif // SLICING_ALLOCATION_H
