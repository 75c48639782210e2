// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-population.h"

#include "slicing-area.h"
#include "slicing-streams.h"

#include "ns3/constant-position-mobility-model.h"
#include "ns3/double.h"
#include "ns3/node.h"
#include "ns3/object-factory.h"
#include "ns3/pointer.h"
#include "ns3/random-waypoint-mobility-model.h"
#include "ns3/slicing-application-source.h"
#include "ns3/slicing-demand-source.h"
#include "ns3/slicing-seed.h"
#include "ns3/slicing-source-group.h"

#include <cmath>

namespace ns3::slicing
{

namespace
{

PointerValue
Constant(double value)
{
    return {CreateObjectWithAttributes<ConstantRandomVariable>("Constant", DoubleValue(value))};
}

/// Some of ns-3's loss models know the ends of a path by their nodes, so every model has nodes.
Ptr<MobilityModel>
OnNewNode(Ptr<MobilityModel> mobility, const Vector& position)
{
    mobility->SetPosition(position);
    CreateObject<Node>()->AggregateObject(mobility);
    return mobility;
}

void
Place(PlacedUe& ue, const Layout& layout)
{
    const UeGroup& group = *ue.group->ues;
    const int64_t stream = GetStream(StreamUse::PLACEMENT, ue.cell, ue.slice, ue.number);
    const uint64_t seed = DrawSeed(stream);
    double height = group.height;
    if (Random random(seed, 1); random.Uniform() < group.indoorShare)
    {
        ue.indoor = random.Uniform() < group.highLossShare ? HIGH_LOSS_BUILDING : LOW_LOSS_BUILDING;
        // TR 36.873 table 6-1.
        height += 3 * random.Below(group.floors - random.Below(group.floors / 2 + 1));
    }
    auto area = CreateObject<UeArea>(layout, ue.cell, group, height, Random(seed));
    if (group.speed == 0)
    {
        ue.mobility = StandAt(area->GetPosition());
        return;
    }
    const Vector position = area->GetPosition();
    auto mobility = CreateObjectWithAttributes<RandomWaypointMobilityModel>("Speed",
                                                                            Constant(group.speed),
                                                                            "Pause",
                                                                            Constant(0),
                                                                            "PositionAllocator",
                                                                            PointerValue(area));
    mobility->AssignStreams(stream + 1);
    // Left to the node, this would start a second walk beside the one that SetPosition starts.
    mobility->Initialize();
    ue.mobility = OnNewNode(mobility, position);
}

/// \param copies one for each source of the UE's group
void
AddTraffic(PlacedUe& ue, std::vector<SourceGroup>& copies, Time warmUp)
{
    for (const auto& [spec, isReverse] : ue.group->traffic)
    {
        auto source = spec.Create<Source>();
        At(spec.place, [&source] { source->Validate(); });
        source->AssignStreams(GetStream(StreamUse::TRAFFIC,
                                        ue.cell,
                                        ue.slice,
                                        ue.number,
                                        static_cast<int64_t>(ue.sources.size())));
        const std::size_t place = ue.sources.size();
        ue.sources.push_back(isReverse ? copies[place - 1].AddReverse(source)
                                       : copies[place].Add(source));
        if (const auto application = DynamicCast<ApplicationSource>(source))
        {
            application->SetWarmUp(warmUp);
        }
    }
}

} // namespace

void
PlacedUe::Follow(Presence& presence, const std::function<void(bool)>& change) const
{
    const UeGroup& ues = *group->ues;
    const bool stays = ues.start.IsZero() && ues.stop.IsZero() && !ues.churn;
    change(stays);
    if (!stays)
    {
        presence.Schedule(ues.start,
                          ues.stop,
                          ues.churn,
                          GetStream(StreamUse::UE_CHURN, cell, slice, number),
                          change);
    }
}

std::vector<PlacedUe>
PlaceUes(const Scenario& scenario, uint32_t cell, Controller& controller, double bytesPerDemandRb)
{
    const Time warmUp =
        controller.GetCell()->GetFrameDuration() * static_cast<int64_t>(scenario.run->warmUpFrames);
    std::vector<PlacedUe> ues;
    for (SliceId id = 0; id < scenario.slices.size(); ++id)
    {
        uint32_t count = 0;
        for (const auto& group : scenario.slices[id].groups)
        {
            const uint32_t size = IncludesCell(group.cells, cell) ? group.ues->count : 0;
            std::vector<SourceGroup> copies(group.traffic.size(), SourceGroup(size));
            for (uint32_t i = 0; i < size; ++i, ++count)
            {
                auto& ue = ues.emplace_back(PlacedUe{cell, id, count, &group, {}, NOT_INDOOR, {}});
                Place(ue, *scenario.layout);
                AddTraffic(ue, copies, warmUp);
            }
        }
        const auto slice = controller.GetSlice(id);
        for (auto ue = ues.end() - count; ue != ues.end(); ++ue)
        {
            for (auto& source : ue->sources)
            {
                if (slice->load && !DynamicCast<ApplicationSource>(source))
                {
                    source = slice->load->Scale(source);
                }
                controller.FollowQoe(id, source);
            }
        }
        if (slice->demand && count > 0)
        {
            // Rounding takes out the last bits, which depend on the frame's length.
            const double bytesPerRb =
                std::round(bytesPerDemandRb /
                           controller.GetCell()->GetFrameDuration().GetSeconds() * 16) /
                16 * static_cast<double>(slice->demandPeriod.GetNanoSeconds()) / 1e9;
            auto ue = ues.end() - count;
            for (const auto& source :
                 DemandSource::Spread(slice->demand, slice->demandPeriod, bytesPerRb, count))
            {
                source->SetLoad(slice->load);
                (ue++)->sources.emplace_back(source);
            }
        }
    }
    return ues;
}

Ptr<MobilityModel>
StandAt(const Vector& position)
{
    return OnNewNode(CreateObject<ConstantPositionMobilityModel>(), position);
}

} // namespace ns3::slicing
