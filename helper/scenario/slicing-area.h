// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_AREA_H
#define SLICING_AREA_H

#include "slicing-sections.h"

#include "ns3/position-allocator.h"
#include "ns3/slicing-random.h"

#include <complex>
#include <vector>

namespace ns3::slicing
{

/**
 * The ground on which a group's UEs are in one cell, and the waypoints of one that moves there.
 *
 * Waypoints that are drawn evenly would gather the UEs in the middle as time goes by. Here a UE
 * goes straight on in a random direction for the area's radius, and turns back wherever it meets
 * the edge, which keeps an even spread even.
 */
class UeArea : public PositionAllocator
{
  public:
    /// Draws a UE's first position.
    UeArea(const Layout& layout, uint32_t cell, const UeGroup& group, double height, Random random);

    Vector GetPosition() const;

    /// Moves on. \return the next waypoint
    Vector GetNext() const override;

    int64_t AssignStreams(int64_t stream) override;

  private:
    using Point = std::complex<double>; //!< from the gNB

    /// The area lies where the part of a point along the normal is at most the distance.
    struct Edge
    {
        Point normal;
        double distance;
    };

    /// \return whether it is too thin for anything but a walk round the gNB
    bool IsCircle() const;
    bool Contains(Point point) const;
    /// \return how far the UE can go straight on
    double GetReach() const;

    Vector m_origin;
    double m_inner;
    double m_outer;
    std::vector<Edge> m_edges;

    // ns-3 asks for waypoints through a const function.
    mutable Random m_random;
    mutable Point m_at;
    mutable Point m_heading;
    mutable double m_left{0}; //!< of this direction's stretch
};

} // namespace ns3::slicing

#endif // SLICING_AREA_H
