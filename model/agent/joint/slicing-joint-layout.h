// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_JOINT_LAYOUT_H
#define SLICING_JOINT_LAYOUT_H

#include "ns3/slicing-archive.h"
#include "ns3/slicing-state.h"

namespace ns3::slicing
{

/// The cell that a JointAgent is made for, which gives its actions and states their meaning.
struct JointLayout
{
    JointLayout() = default;
    explicit JointLayout(const CellState& state);

    /// \return why the slices cannot all be active all the time, to follow an agent's name; or ""
    static std::string FindObstacle(const CellState& state);

    /// \return how a cell differs from this one, to follow an agent's name; or ""
    std::string FindMisfit(const CellState& state) const;

    std::string Describe() const;
    void Serialize(Archive& archive);

    uint32_t band{0}; //!< 0 until the first frame
    uint32_t directions{0};
    std::vector<std::pair<std::string, uint32_t>> slices; //!< name and minimum
};

} // namespace ns3::slicing

#endif // SLICING_JOINT_LAYOUT_H
