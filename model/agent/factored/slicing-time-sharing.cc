// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-time-sharing.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

/// The default control channel announces a grant for every so many RBs of the band, and at least 2.
constexpr uint32_t RBS_PER_GRANT = 3;

/// With long queues, a lower use of the RBs on offer shows that grants are what is short.
constexpr double FULL_USE = 0.8;

/// A link is due for its turn after this part of the time that it may wait.
constexpr float DUE_PART = 0.75F;

/// Links that meet their SLAs go first, and the others in a fixed order, so an overload breaks few.
enum class TurnPriority : uint8_t
{
    DUE,
    DUE_BUT_FAILED,
    NOT_DUE,
    JUST_SERVED
};

struct WaitingLink
{
    std::size_t index;
    Need need;
    float span;                          //!< the frames that it may wait for its turn
    std::pair<TurnPriority, float> rank; //!< the lowest goes first
};

/// Counts another frame of a link's wait, and ranks it.
WaitingLink
FollowWait(std::size_t index, const LinkReport& report, OptionLink& link)
{
    Need need = link.history.GetNeed(link.least, link.most);
    double bytes = report.backlogBytes;
    if (link.direction == UPLINK && bytes > 0)
    {
        // A UE reports its buffer only in its turn, and until then is known to have just something.
        bytes = report.unsentBytes.value_or(bytes);
        need.backlog *= static_cast<float>(bytes / report.backlogBytes);
    }
    const bool isStale = link.staleFrames > 0;
    link.staleFrames -= isStale;
    const bool isOld = isStale || bytes > static_cast<double>(report.offeredBytes);
    link.oldFrames = isOld ? link.oldFrames + 1 : 0;

    const float span = std::max(need.bound - 2 - need.delay, 1.F);
    const auto waited = static_cast<float>(link.oldFrames);
    if (isStale || waited + 1 < DUE_PART * span)
    {
        const auto priority = isStale ? TurnPriority::JUST_SERVED : TurnPriority::NOT_DUE;
        return {index, need, span, {priority, span - waited}};
    }
    if (link.history.IsMissed() || need.IsBehind())
    {
        return {index, need, span, {TurnPriority::DUE_BUT_FAILED, 0}};
    }
    return {index, need, span, {TurnPriority::DUE, span - waited}};
}

/// \return whether the last frame left RBs unused while more than so many queues were long
bool
LacksGrants(const CellState& state,
            Direction direction,
            const std::vector<WaitingLink>& waiting,
            uint32_t grants)
{
    double quotas = 0;
    double used = 0;
    for (const auto& s : state.slices)
    {
        quotas += s.quota.amount[direction];
        used += s.report.link[direction].usedRb;
    }
    const auto isLong = [](const WaitingLink& w) { return w.need.waited > w.need.bound / 2; };
    return used < FULL_USE * (state.capacity.lends ? state.capacity.rb[direction] : quotas) &&
           std::count_if(waiting.begin(), waiting.end(), isLong) > grants;
}

} // namespace

void
ShareInTime(const CellState& state, Direction direction, OptionCell& cell, std::vector<double>& rbs)
{
    const uint32_t band = state.capacity.rb[direction];
    const uint32_t grants = std::max(band / RBS_PER_GRANT, 2U);
    if (state.slices.size() <= grants)
    {
        return;
    }
    std::vector<WaitingLink> waiting;
    double left = band;
    uint32_t backlogs = 0;
    for (std::size_t i = 0; i < cell.links.size(); ++i)
    {
        if (OptionLink& link = cell.links[i]; link.direction == direction)
        {
            const LinkReport& report = OptionCell::SliceOf(state, i).report.link[direction];
            backlogs += waiting.emplace_back(FollowWait(i, report, link)).need.backlog > 0;
            left -= link.least;
        }
    }
    bool& shares = cell.sharesTime[direction];
    shares = shares || LacksGrants(state, direction, waiting, grants);
    if (!shares || backlogs <= grants)
    {
        return;
    }

    std::stable_sort(waiting.begin(), waiting.end(), [](const auto& a, const auto& b) {
        return a.rank < b.rank;
    });
    const double step = state.capacity.quotaStep[direction];
    for (const auto& [i, need, span, rank] : waiting)
    {
        // The option's request counts only where a packet cannot wait for the next decision.
        double wanted = need.bound < 2 + need.delay ? rbs[i] : 0;
        if (need.backlog > 0)
        {
            // A turn fills a grant's part of the band, unless the next would then come too late.
            const double width =
                std::min<double>(RBS_PER_GRANT, std::floor(double{span} * band / backlogs));
            const double clearing = need.recent + need.backlog;
            wanted = std::ceil(std::max({wanted, clearing, width}) / step) * step;
        }
        const double more =
            std::max(0.0, std::min(std::min<double>(wanted, need.most) - need.least, left));
        rbs[i] = need.least + more;
        left -= more;
        if (more > 0 && rbs[i] >= need.backlog && need.delay > 0)
        {
            cell.links[i].oldFrames = 0;
            cell.links[i].staleFrames = static_cast<uint32_t>(std::ceil(need.delay));
        }
    }
}

} // namespace ns3::slicing::factored
