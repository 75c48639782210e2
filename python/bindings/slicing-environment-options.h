// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ENVIRONMENT_OPTIONS_H
#define SLICING_ENVIRONMENT_OPTIONS_H

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace ns3::slicing
{

/// The arguments of an environment, which doc/python.md describes.
struct EnvironmentOptions
{
    std::string scenario;
    std::vector<std::string> overrides;
    std::string data;
    std::vector<std::string> parts;
    uint32_t resources;
    uint32_t actionStep;
    std::vector<std::string> schedulers;
    uint32_t maxSlices;
    std::vector<std::string> fields;
    bool hasAgent;
    std::string load;
    bool ownReward;
    bool ownObservation;
};

/// What the arrays of an environment follow from, and what its members have in common.
struct ScenarioShape
{
    std::vector<std::string> sliceNames;
    uint32_t cells;
    uint32_t rows; //!< of each cell: its slices and the padding
    uint64_t frames;
    double frameSeconds;
    std::vector<uint32_t> ueCells; //!< where each UE was placed; the UE with id 1 comes first
    std::vector<uint32_t> ueSlices;
    uint32_t resourceBlocks;

    bool operator==(const ScenarioShape& other) const
    {
        auto tie = [](const ScenarioShape& s) {
            return std::tie(s.sliceNames,
                            s.cells,
                            s.frames,
                            s.frameSeconds,
                            s.ueCells,
                            s.ueSlices,
                            s.resourceBlocks);
        };
        return tie(*this) == tie(other);
    }
};

} // namespace ns3::slicing

#endif // SLICING_ENVIRONMENT_OPTIONS_H
