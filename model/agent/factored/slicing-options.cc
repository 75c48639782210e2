// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-options.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

/// The options up to this one follow the queue, and the higher ones add headroom.
constexpr int FOLLOWING = 8;
using PerOption = std::array<float, FOLLOWING + 1>;

/// The most that is asked for, over the demand.
constexpr PerOption CEILINGS{0, 0.6F, 1.1F, 1.6F, 3, 8, 30, 1e3F, 1e6F};

/// The part of the recent demand that is reserved before it comes.
constexpr PerOption ADVANCES{0.25F, 0.25F, 0.25F, 0.25F, 0.25F, 0.25F, 0.5F, 0.75F, 1};

/// The backlog is asked to be served within this part of the delay bound, unless that is faster
/// than the loop can follow.
constexpr float DRAIN = 0.25F;

float
LookUpOption(const PerOption& table, float option)
{
    const float place = std::min<float>(option, FOLLOWING);
    const int below = std::min(static_cast<int>(place), FOLLOWING - 1);
    return table[below] + (table[below + 1] - table[below]) * (place - static_cast<float>(below));
}

/// \return a request that serves `wanted` under the option's ceiling, with its headroom
float
Complete(const Need& need, float option, float wanted)
{
    float request =
        std::min(wanted, LookUpOption(CEILINGS, option) * std::max(need.mean, need.recent));
    if (const float above = option - FOLLOWING; above > 0)
    {
        // The headroom grows geometrically, to the whole band at the last option.
        const float first = std::min(0.7F + 0.03F * need.mean, need.most);
        request +=
            std::min(above, 1.F) * first *
            std::pow(need.most / first, std::max(above - 1, 0.F) / (LAST_OPTION - FOLLOWING - 1));
    }
    return std::max(std::min(request, need.most), need.least);
}

} // namespace

float
Need::GetRequest(float option) const
{
    return Complete(*this,
                    option,
                    LookUpOption(ADVANCES, option) * recent +
                        backlog / std::max(DRAIN * bound, 1 + delay));
}

float
Need::GuessMean(float option, float frames) const
{
    return Complete(*this, option, (mean + recent) / 2 + backlog / frames);
}

void
Need::Serialize(Archive& archive)
{
    archive(mean, recent, backlog, waited, bound, delay, least, most);
}

} // namespace ns3::slicing::factored
