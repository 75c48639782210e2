// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_AGENT_H
#define SLICING_AGENT_H

#include "slicing-state.h"

#include "ns3/slicing-archive.h"
#include "ns3/slicing-random.h"

#include <set>
#include <string>

namespace ns3::slicing
{

class OutputFile;

/// The agent of a cell for which none is named.
constexpr const char* DEFAULT_AGENT = "factored";

/**
 * Allocates a cell's resources, frame by frame. A subclass needs only Decide.
 *
 * One agent may serve several cells, told apart by CellState::cell, and may outlive a simulation:
 * frame 0 begins a new episode.
 */
class Agent : public Object, public Sealed
{
  public:
    static TypeId GetTypeId();
    Agent();

    /// \param state the reports up to the last frame, for the slices of the frame that now begins
    virtual Allocation Decide(const CellState& state) = 0;

    /**
     * Called when the frame has ended, also on a frozen agent, which may still need the history.
     * \param state the same slices as in Decide, with their quota, report and reward
     */
    virtual void Observe(const CellState& state);

    /**
     * Throws an Error if the agent cannot serve a cell, so that this is known before a run.
     * \param state the cell with all its slices, also those that start later, and no reports
     */
    virtual void Validate(const CellState& state);

    /// Writes the attributes and all that the agent has learnt and seen. Call it between frames.
    void Save(const std::string& file);
    /// The same into one of several files that are replaced together.
    void Save(OutputFile& file);

    /**
     * Makes this the agent that was saved, or throws an Error that names the file. Attributes at
     * their defaults take the saved values, but for Learn.
     * \param chosen attributes that keep their values even if those are the defaults
     */
    void Load(const std::string& file, const std::set<std::string>& chosen = {});

    /// \return the name by which messages call this agent
    std::string GetName() const;

    /// \return false if the agent is frozen: it must then neither learn nor explore
    bool IsLearning() const
    {
        return m_learning;
    }

    /**
     * Seeds the agent's generator from a stream. A loaded agent keeps the one it was saved with.
     * \return the number of streams used
     */
    int64_t AssignStreams(int64_t stream);

  protected:
    /// Saves or loads a subclass's state, as in `archive(m_table, m_steps)`.
    virtual void Serialize(Archive& archive);

    /// \return the attributes, such as sizes, that cannot differ from those of a loaded file
    virtual std::vector<std::string> GetShapingAttributes() const;

    /// \return "agent NAME", with the file that it was loaded from, to begin a message
    std::string Describe() const;

    /// For Seal, once the attributes that set sizes have been read.
    static constexpr const char* SIZES_FIXED = "the agent first decides";

    Random m_random; //!< the only source of chance for an agent

  private:
    bool m_learning{};
    std::string m_loadedFrom;
};

} // namespace ns3::slicing

#endif // SLICING_AGENT_H
