// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-joint-layout.h"

#include <fmt/core.h>

#include <algorithm>

namespace ns3::slicing
{

JointLayout::JointLayout(const CellState& state)
    : band(state.capacity.rb[DOWNLINK]),
      directions(state.capacity.rb[UPLINK] > 0 ? 2 : 1)
{
    for (const auto& s : state.slices)
    {
        slices.emplace_back(s.slice->name, s.slice->minRb);
    }
}

std::string
JointLayout::FindObstacle(const CellState& state)
{
    const Slice& first = *state.slices.at(0).slice;
    for (const auto& s : state.slices)
    {
        if (s.slice->start != first.start || s.slice->stop != first.stop)
        {
            return fmt::format("needs a fixed set of slices, but '{}' and '{}' differ in Start or "
                               "Stop. The factored agent takes slices that come and go",
                               first.name,
                               s.slice->name);
        }
    }
    if (state.SumOfMinimums() > state.capacity.NarrowestBand())
    {
        return fmt::format("needs all slices admitted, but their minimums sum to {} RBs of {}",
                           state.SumOfMinimums(),
                           state.capacity.NarrowestBand());
    }
    return {};
}

std::string
JointLayout::FindMisfit(const CellState& state) const
{
    auto same = [](const auto& known, const SliceState& s) {
        return known.first == s.slice->name && known.second == s.slice->minRb;
    };
    if (band == state.capacity.rb[DOWNLINK] &&
        std::equal(slices.begin(), slices.end(), state.slices.begin(), state.slices.end(), same))
    {
        return {};
    }
    return fmt::format("is made for {}, but in frame {} cell {} has {}. The factored agent takes "
                       "any slices, also ones that come and go",
                       Describe(),
                       state.frame,
                       state.cell,
                       JointLayout(state).Describe());
}

std::string
JointLayout::Describe() const
{
    std::string text = fmt::format("{} RBs with slices", band);
    for (const auto& [name, minimum] : slices)
    {
        text += fmt::format(" '{}' (MinRb {})", name, minimum);
    }
    return text;
}

void
JointLayout::Serialize(Archive& archive)
{
    archive(band, directions, slices);
}

} // namespace ns3::slicing
