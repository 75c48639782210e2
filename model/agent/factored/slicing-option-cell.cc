// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-option-cell.h"

#include "slicing-planner.h"
#include "slicing-time-sharing.h"

#include "ns3/slicing-split.h"

#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

/// Processing and backhaul are sized from means, which some slots exceed.
constexpr double SHARE_HEADROOM = 1.05;

/// No slice reserves more buffer than so many times the most that it has needed.
constexpr double BUFFER_HEADROOM = 8;
constexpr double LARGEST_PACKET = 1500;

/// In frames: a link with less slack keeps all of its level.
constexpr float LEAST_SLACK = 3;

/// No link gets more than so many times its level while another's request is unmet within that.
constexpr double BURST = 3;

/// \return how much of a resource an RB of a link takes
double
GetUnits(const OptionLink& link, Resource resource)
{
    return resource <= UPLINK_RB ? resource == static_cast<Resource>(link.direction)
                                 : link.perRb[resource];
}

/// A link's part in a resource that is overdrawn.
struct Share
{
    std::size_t link;
    double units;   //!< of the resource, for each RB
    float slack;    //!< the frames for which its queue can still wait
    double assured; //!< the RBs that it gets whatever the others ask
};

Share
GetShare(const OptionLink& link, double rbs)
{
    const Need need = link.history.GetNeed(link.least, link.most);
    const float waited = need.waited;
    const float slack = need.bound - waited - 1 - need.delay;
    // A queue with time to spare lends part of its level, and one that is far behind comes last.
    const float kept = slack < LEAST_SLACK ? 1 : std::min(0.4F + 1.5F * waited / need.bound, 1.F);
    const double level = link.steps.empty() ? 0 : std::min<double>(link.level, rbs);
    const bool urgent = !link.steps.empty() && waited <= 1.5F * need.bound + 1;
    return {0, 0, urgent ? slack : INFINITY, std::max<double>(kept * level, link.least)};
}

/// Where a resource is overdrawn, meets the requests by least slack first.
void
ShrinkToFit(const std::vector<OptionLink>& links,
            Resource resource,
            double total,
            std::vector<double>& rbs)
{
    double asked = 0;
    for (std::size_t i = 0; i < links.size(); ++i)
    {
        asked += GetUnits(links[i], resource) * rbs[i];
    }
    if (asked <= total)
    {
        return;
    }
    const std::vector<double> wanted = rbs;
    std::vector<Share> shares;
    for (std::size_t i = 0; i < links.size(); ++i)
    {
        if (const double units = GetUnits(links[i], resource); units > 0)
        {
            Share& share = shares.emplace_back(GetShare(links[i], rbs[i]));
            share.link = i;
            share.units = units;
            rbs[i] = share.assured;
            total -= units * share.assured;
        }
    }
    std::stable_sort(shares.begin(), shares.end(), [](const Share& a, const Share& b) {
        return a.slack < b.slack;
    });
    for (const double most : {BURST, double{MAX_RBS}})
    {
        for (const auto& [i, units, slack, assured] : shares)
        {
            const double level = std::max({links[i].level, links[i].least, 1.F});
            const double more =
                std::max(0.0, std::min(std::min(wanted[i], most * level) - rbs[i], total / units));
            rbs[i] += more;
            total -= units * more;
        }
    }
}

/// Divides the buffer in proportion to the most that each slice has had to hold.
void
DivideBuffer(const std::vector<OptionLink>& links, double bytes, Allocation& allocation)
{
    auto need = [](const OptionLink& link) {
        return link.direction == DOWNLINK ? link.history.GetPeakBytes() + 2 * LARGEST_PACKET : 0;
    };
    double needs = 0;
    for (const auto& link : links)
    {
        needs += need(link);
    }
    for (const auto& link : links)
    {
        if (link.direction == DOWNLINK)
        {
            const bool takesAll = link.isFree[BUFFER] || link.steps.empty();
            allocation[link.slice][BUFFER] =
                need(link) / (takesAll ? needs : std::max(needs, bytes / BUFFER_HEADROOM));
        }
    }
}

} // namespace

bool
OptionCell::Update(const CellState& state, const std::function<void(Trajectory)>& keep)
{
    bool same = links.size() == state.slices.size() * DIRECTIONS.size();
    bool woke = false;
    for (std::size_t i = 0; same && i < links.size(); ++i)
    {
        same = links[i].slice == SliceOf(state, i).id && SliceOf(state, i).age > 0;
        woke |= links[i].steps.empty() && links[i].history.IsActive();
    }
    if (same)
    {
        return woke;
    }
    auto before = std::exchange(links, {});
    for (const auto& s : state.slices)
    {
        for (auto direction : DIRECTIONS)
        {
            const auto found = std::find_if(before.begin(), before.end(), [&](const auto& link) {
                return link.slice == s.id && link.direction == direction && s.age > 0;
            });
            OptionLink& link = links.emplace_back(found != before.end() ? std::exchange(*found, {})
                                                                        : OptionLink());
            link.slice = s.id;
            link.direction = direction;
        }
    }
    for (auto& gone : before)
    {
        if (gone.steps.size() > 1)
        {
            keep(std::move(gone.steps));
        }
    }
    return true;
}

void
OptionCell::FindNeeds(const CellState& state)
{
    const Capacity& capacity = state.capacity;
    sets = {};
    for (auto& link : links)
    {
        link.perRb = {};
        if (capacity.Limits(PROCESSING) && !capacity.processingTied)
        {
            const double top =
                GetFollowingShare(capacity, PROCESSING, link.direction) / capacity.processing;
            const double measured = SHARE_HEADROOM * link.history.GetProcessingPerRb();
            link.perRb[PROCESSING] = measured > 0 ? std::min(top, measured) : top;
        }
        if (capacity.Limits(BACKHAUL) && link.direction == DOWNLINK)
        {
            link.perRb[BACKHAUL] = SHARE_HEADROOM * 8 * link.history.GetBytesPerRb() /
                                   state.frameDuration.GetSeconds() /
                                   static_cast<double>(capacity.backhaulBps);
        }
        for (auto resource : {PROCESSING, BACKHAUL})
        {
            sets[resource] |=
                link.history.IsActive() &&
                link.perRb[resource] > GetFollowingShare(capacity, resource, link.direction);
        }
    }
    const PerDirection<uint32_t> spare{UnreservedRbs(state, DOWNLINK),
                                       UnreservedRbs(state, UPLINK)};
    for (std::size_t i = 0; i < links.size(); ++i)
    {
        OptionLink& link = links[i];
        const uint32_t band = capacity.rb[link.direction];
        const bool isNew = SliceOf(state, i).age < GetStepFrames(state);
        const uint32_t least = SliceOf(state, i).LeastRbs(band);
        double most =
            std::min(SliceOf(state, i).slice->GetMostRbs(band), least + spare[link.direction]);
        for (auto resource : {PROCESSING, BACKHAUL})
        {
            link.perRb[resource] *= sets[resource] && (link.history.IsActive() || isNew);
            most = link.perRb[resource] * most > 1 ? 1 / link.perRb[resource] : most;
        }
        link.least = static_cast<float>(least);
        link.most = std::max({static_cast<float>(most), link.least, 1.F});
    }
}

Allocation
OptionCell::Allocate(const CellState& state)
{
    const Capacity& capacity = state.capacity;
    std::vector<double> rbs;
    std::vector<double> demands;
    rbs.reserve(links.size());
    demands.reserve(links.size());
    for (auto& link : links)
    {
        const Need need = link.history.GetNeed(link.least, link.most);
        const auto step = static_cast<float>(capacity.quotaStep[link.direction]);
        const float request = link.steps.empty() ? link.level : need.GetRequest(link.option);
        // A backlog must not be rounded away.
        const float steps =
            std::max(std::floor(request / step + 0.6F), request > 0 && need.backlog > 0 ? 1.F : 0);
        link.request = std::max(std::min(steps * step, link.most), link.least);
        rbs.push_back(link.request);
        demands.push_back(link.steps.empty() ? 0 : std::max(need.mean, need.recent));
    }
    for (auto direction : DIRECTIONS)
    {
        ShareInTime(state, direction, *this, rbs);
    }
    for (auto resource : {DOWNLINK_RB, UPLINK_RB, PROCESSING, BACKHAUL})
    {
        if (resource <= UPLINK_RB || sets[resource])
        {
            ShrinkToFit(links, resource, capacity.Total(resource), rbs);
        }
    }

    Allocation allocation;
    for (std::size_t i = 0; i < links.size(); ++i)
    {
        Request& request = allocation[links[i].slice];
        request[links[i].direction] = rbs[i];
        for (auto resource : {PROCESSING, BACKHAUL})
        {
            if (sets[resource])
            {
                request[resource] =
                    request[resource].value_or(0) + rbs[i] * links[i].perRb[resource];
            }
        }
    }
    std::vector<Claimant> claimants;
    for (auto resource : {DOWNLINK_RB, UPLINK_RB, PROCESSING, BACKHAUL})
    {
        claimants.clear();
        for (std::size_t i = 0; i < links.size(); ++i)
        {
            // A share that is set is not lent, and without it a borrowed RB is of no use.
            const bool takes = links[i].isFree[resource] || (sets[resource] && capacity.lends);
            if (const double units = GetUnits(links[i], resource); takes && units > 0)
            {
                claimants.push_back({links[i].slice, units * (rbs[i] + demands[i] + 0.1)});
            }
        }
        HandOut(capacity, resource, claimants, allocation);
    }
    if (capacity.Limits(BUFFER))
    {
        DivideBuffer(links, static_cast<double>(capacity.bufferBytes), allocation);
    }
    return allocation;
}

void
OptionLink::Serialize(Archive& archive)
{
    archive(slice, direction, history, steps, option, level, least, most, perRb, isFree, values);
    archive(request, oldFrames, staleFrames);
}

void
OptionCell::Serialize(Archive& archive)
{
    archive(links, sets, sharesTime);
}

} // namespace ns3::slicing::factored
