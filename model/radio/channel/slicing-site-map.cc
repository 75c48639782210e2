// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-site-map.h"

#include "slicing-decibels.h"

#include "ns3/constant-position-mobility-model.h"
#include "ns3/slicing-error.h"

#include <algorithm>
#include <complex>
#include <optional>
#include <tuple>

namespace ns3::slicing
{

bool
IsStill(Ptr<MobilityModel> mobility)
{
    return !mobility || DynamicCast<ConstantPositionMobilityModel>(mobility);
}

void
SiteMap::Lay(const std::vector<Site*>& sites, const Vector& wrapAround)
{
    m_places.clear();
    for (Site* site : sites)
    {
        const auto mobility = site->GetMobility();
        if (!mobility)
        {
            continue;
        }
        auto place =
            std::find_if(m_places.begin(), m_places.end(), [&mobility](const Place& other) {
                return other.mobility == mobility ||
                       (mobility->GetDistanceFrom(other.mobility) == 0 && IsStill(mobility) &&
                        IsStill(other.mobility));
            });
        if (place == m_places.end())
        {
            place = m_places.insert(place, {mobility, {}});
        }
        place->sectors.push_back(site);
    }

    m_shifts = {Vector()};
    for (int copy = 0; copy < 6 && wrapAround.GetLength() > 0; ++copy)
    {
        const auto shift =
            std::complex(wrapAround.x, wrapAround.y) * std::polar(1.0, copy * M_PI / 3);
        m_shifts.emplace_back(shift.real(), shift.imag(), 0);
    }
}

SiteMap::Survey
SiteMap::Look(PathLoss& pathLoss,
              const Site& own,
              Ptr<MobilityModel> ue,
              IndoorKind indoor,
              uint32_t places) const
{
    if (!own.GetMobility() || !ue)
    {
        Fail("a ",
             own.GetMobility() ? "UE" : "gNB",
             " has no mobility model; install one, or give the UE a Sinr or Cqi trace");
    }
    // The square of the distance, or -1 for its own; the place; and the shift of its nearest image.
    std::vector<std::tuple<double, std::size_t, std::size_t>> order;
    order.reserve(m_places.size());
    const Vector position = ue->GetPosition();
    for (const Place& place : m_places)
    {
        const Vector way = position - place.mobility->GetPosition();
        auto square = [&way](const Vector& shift) {
            return (way.x - shift.x) * (way.x - shift.x) + (way.y - shift.y) * (way.y - shift.y) +
                   way.z * way.z;
        };
        const auto nearest =
            std::min_element(m_shifts.begin(), m_shifts.end(), [&](const auto& a, const auto& b) {
                return square(a) < square(b);
            });
        const bool isOwn = std::count(place.sectors.begin(), place.sectors.end(), &own) > 0;
        order.emplace_back(isOwn ? -1 : square(*nearest), order.size(), nearest - m_shifts.begin());
    }
    std::sort(order.begin(), order.end());
    order.resize(std::min(order.size(), std::size_t{places} + 1));

    Survey survey{};
    survey.others.reserve(order.size() * m_places.front().sectors.size());
    for (const auto& [square, index, image] : order)
    {
        const Place& place = m_places[index];
        const PathSample path = pathLoss.Sample(place.mobility, m_shifts[image], ue, indoor);
        const double pathGain = FromDecibels(-path.loss);
        std::optional<Angles> angles;
        for (Site* site : place.sectors)
        {
            if (site->IsDirectional() && !angles)
            {
                const Vector way = position - (place.mobility->GetPosition() + m_shifts[image]);
                angles.emplace(way.GetLength() > 0 ? way : Vector(1, 0, 0));
            }
            const double gain =
                pathGain * (site->IsDirectional() ? site->GetAntennaGain(*angles) : 1);
            if (site == &own)
            {
                survey.gain = gain;
                survey.direct = path.direct;
            }
            else
            {
                survey.others.push_back({site, gain});
            }
        }
    }
    return survey;
}

} // namespace ns3::slicing
