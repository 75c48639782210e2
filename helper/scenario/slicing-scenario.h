// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SCENARIO_H
#define SLICING_SCENARIO_H

#include "slicing-changes.h"
#include "slicing-object-spec.h"
#include "slicing-sections.h"

namespace ns3::slicing
{

/// A [[Slice]] table.
struct SlicePlan
{
    /// What each UE of a group sends or receives.
    struct Traffic
    {
        ObjectSpec source;
        bool isReverse{false}; //!< the uplink half of Direction = "Both", after its downlink half
    };

    struct Group
    {
        Ptr<const UeGroup> ues;
        ObjectSpec channel;           //!< attributes of a Ue
        std::vector<Traffic> traffic; //!< its own, or else that of the slice
        std::vector<uint32_t> cells;  //!< those that it is placed in; empty for all
    };

    ObjectSpec slice;
    Ptr<const Churn> churn;
    std::vector<Group> groups;
    std::vector<uint32_t> cells; //!< those that offer it; empty for all
};

/// A scenario that has been read and checked. It holds no state of a run.
struct Scenario
{
    std::string name;
    std::string text;
    std::vector<std::string> overrides;
    std::set<std::string> files;    //!< the data files that it names
    std::vector<std::string> notes; //!< what it says but the run will not use
    /// Keeps what a run parses from the files, so that a replay or the next episode need not.
    std::vector<std::shared_ptr<const void>> parsedFiles;

    Ptr<const RunOptions> run;
    Ptr<const Layout> layout;
    Ptr<const CoreLink> core;
    TypeId model;
    ObjectSpec cell;
    ObjectSpec radio;
    ObjectSpec controller;
    ObjectSpec agent;
    std::string agentName; //!< as in "double-dqn" or "no-slicing"
    std::vector<SlicePlan> slices;
    std::vector<Change> changes;
    bool takesCalls{false}; //!< Simulation::Change may change loads, which costs a little
};

/**
 * Reads a scenario, or throws an Error with the file, the line and the cause.
 * \param nameOrFile a built-in scenario or a TOML file
 * \param overrides each as in "Cell.ResourceBlocks=100"; a later one wins. One that repeats an ns-3
 *                  default, as in "ns3::slicing::Slice::MinRb=4", lets it win over the file.
 * \param data the folder of the files that are not beside the scenario
 */
Scenario LoadScenario(const std::string& nameOrFile,
                      const std::vector<std::string>& overrides = {},
                      const std::string& data = "");

} // namespace ns3::slicing

#endif // SLICING_SCENARIO_H
