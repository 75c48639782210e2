// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CHANGES_H
#define SLICING_CHANGES_H

#include "slicing-setting.h"

#include "ns3/nstime.h"
#include "ns3/slicing-controller.h"

#include <optional>
#include <vector>

namespace ns3::slicing
{

struct Scenario;

/// A new value for a part of an SLA, a price or a load.
struct Change
{
    Time time;
    std::vector<uint32_t> cells;   //!< empty for all
    std::optional<uint32_t> slice; //!< none for an attribute of the reward
    std::string key;
    std::string text;
    std::string place;
};

/// \return the cells that a key `Cells` lists, which is taken from the table; none if it has none
std::vector<uint32_t> TakeCells(Setting& table, uint32_t cells);

/// \return whether a list from TakeCells includes a cell
bool IncludesCell(const std::vector<uint32_t>& cells, uint32_t cell);

/**
 * Reads and checks a change, or throws an Error.
 * \param assignment as in "Slice.video.Load=2", "Slice.*.MinRate=1Mbps" or
 *                   "Controller.Reward.DownlinkPrice=1"
 * \param like gives the time, the cells and the place
 * \return one for each slice that it names
 */
std::vector<Change> ReadChange(const Scenario& scenario,
                               const std::string& assignment,
                               Change like);

/// Adds a slice's own key Load, as a change at time 0.
void ReadFirstLoad(const Setting& load, uint32_t slice, Scenario& scenario);

/// Adds those of a [[Change]] table to a scenario that has its slices.
void ReadChanges(Setting table, Scenario& scenario);

/// Makes a scenario's changes in a run.
class ChangeSchedule
{
  public:
    /// Gives a new slice its LoadSchedule, if its load may change.
    static void Equip(const Scenario& scenario, uint32_t cell, uint32_t id, Slice& slice);

    /// Takes the scenario's changes, or throws an Error if the reward lacks an attribute.
    void Start(const Scenario& scenario, const std::vector<Ptr<Controller>>& controllers);

    /// Makes the changes that are due, but for loads, which keep their own time.
    void Advance(Time now);

    /// Makes all of these changes now, or throws an Error and makes none.
    void Make(const std::vector<Change>& changes, Time now);

  private:
    void Check(const Change& change) const;
    void Apply(const Change& change, Time now);

    std::vector<Ptr<Controller>> m_controllers;
    std::vector<Change> m_pending; //!< the next one last
};

} // namespace ns3::slicing

#endif // SLICING_CHANGES_H
