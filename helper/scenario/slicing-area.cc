// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-area.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

namespace
{

/// In metres. ns-3's waypoint model never ends a walk that takes no time.
constexpr double SHORTEST_WALK = 1e-3;

double
Along(std::complex<double> direction, std::complex<double> point)
{
    return direction.real() * point.real() + direction.imag() * point.imag();
}

} // namespace

UeArea::UeArea(const Layout& layout,
               uint32_t cell,
               const UeGroup& group,
               double height,
               Random random)
    : m_origin(layout.GetPosition(cell)),
      m_inner(group.wholeCell || group.radius > 0 ? group.minDistance : group.distance),
      m_outer(group.radius > 0 ? group.radius : group.distance),
      m_random(random)
{
    m_origin.z = height;
    const bool isSector = layout.sectors > 1;
    const double bearing = layout.GetBearing(cell) * M_PI / 180;
    if (isSector)
    {
        m_edges = {{std::polar(1.0, bearing + 5 * M_PI / 6), 0},
                   {std::polar(1.0, bearing - 5 * M_PI / 6), 0}};
    }
    if (group.wholeCell)
    {
        // The hexagon that is nearer to this site than to any other.
        m_outer = layout.interSiteDistance / std::sqrt(3);
        for (int side = 0; side < 6; ++side)
        {
            m_edges.push_back(
                {std::polar(1.0, bearing + side * M_PI / 3), layout.interSiteDistance / 2});
        }
    }
    do
    {
        const double turn = m_random.Uniform();
        const double angle = isSector ? bearing + (turn - 0.5) * 2 * M_PI / 3 : 2 * M_PI * turn;
        m_at = std::polar(std::sqrt(m_inner * m_inner +
                                    m_random.Uniform() * (m_outer * m_outer - m_inner * m_inner)),
                          angle);
    } while (!Contains(m_at));
    // Round a circle, the heading is the turn of each step: 3 degrees either way.
    m_heading = std::polar(1.0, (m_random.Below(2) == 0 ? 1 : -1) * M_PI / 60);
}

Vector
UeArea::GetPosition() const
{
    return {m_origin.x + m_at.real(), m_origin.y + m_at.imag(), m_origin.z};
}

int64_t
UeArea::AssignStreams(int64_t /* stream */)
{
    return 0;
}

bool
UeArea::IsCircle() const
{
    return m_inner >= 0.5 && m_outer - m_inner < 0.5;
}

bool
UeArea::Contains(Point point) const
{
    return std::all_of(m_edges.begin(), m_edges.end(), [point](const Edge& edge) {
        return Along(edge.normal, point) <= edge.distance;
    });
}

double
UeArea::GetReach() const
{
    const double ahead = -Along(m_heading, m_at); // to the point that is nearest to the gNB
    const double aside = std::norm(m_at) - ahead * ahead;
    double reach = ahead > 0 && aside < m_inner * m_inner
                       ? ahead - std::sqrt(m_inner * m_inner - aside)
                       : ahead + std::sqrt(std::max(0.0, m_outer * m_outer - aside));
    for (const Edge& edge : m_edges)
    {
        if (const double closing = Along(edge.normal, m_heading); closing > 0)
        {
            reach = std::min(reach, (edge.distance - Along(edge.normal, m_at)) / closing);
        }
    }
    return std::max(0.0, reach);
}

Vector
UeArea::GetNext() const
{
    if (IsCircle())
    {
        m_heading = Contains(m_at * m_heading) ? m_heading : std::conj(m_heading);
        m_at *= m_heading;
        return GetPosition();
    }
    for (double walk = 0; walk < SHORTEST_WALK;)
    {
        if (m_left < SHORTEST_WALK)
        {
            m_heading = std::polar(1.0, 2 * M_PI * m_random.Uniform());
            m_left = m_outer;
        }
        walk = std::min(m_left, GetReach());
        m_at += walk * m_heading;
        // With no room either way, it tries another direction.
        m_heading = -m_heading;
        m_left = GetReach() < SHORTEST_WALK ? 0 : m_left - walk;
    }
    return GetPosition();
}

} // namespace ns3::slicing
