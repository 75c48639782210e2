// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SIM_OPTIONS_H
#define SLICING_SIM_OPTIONS_H

#include <optional>
#include <string>
#include <vector>

namespace ns3::slicing
{

/// The command line of slicing-sim.
struct SimOptions
{
    std::string scenario{"default"};
    std::string data;
    std::string out;
    std::string save;
    std::string load;
    bool overwrite{false};
    std::vector<std::string> overrides; //!< those of --set, then those that other flags stand for
    std::vector<std::string> flags;     //!< as they were given
};

/**
 * Reads the flags, and sets the ns-3 defaults and global values among them. A bad one is an Error.
 * \return nothing if a flag such as --list has printed its answer
 */
std::optional<SimOptions> ParseSimOptions(const std::vector<std::string>& flags);

} // namespace ns3::slicing

#endif // SLICING_SIM_OPTIONS_H
