// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ENVIRONMENT_H
#define SLICING_ENVIRONMENT_H

#include "slicing-episode.h"

#include <functional>
#include <thread>

namespace ns3::slicing
{

/**
 * The members of an environment that run in this process. Their episodes share ns-3's one
 * simulator, so they begin, step and end together.
 */
class Environment
{
  public:
    /// The bits of a command to Step.
    enum Command : uint32_t
    {
        BEGIN = 1,        //!< run a frame
        WITH_ACTIONS = 2, //!< take the actions from the arrays
        CONCLUDE = 4,     //!< end it; without BEGIN, with the rewards from the arrays
        UNPAID = 8        //!< there are no such rewards
    };

    /// Builds the scenario once, so that it throws an Error for whatever would not run.
    explicit Environment(EnvironmentOptions options);
    ~Environment();

    /// Writes a member's own reward into its arrays, from the values that they hold.
    using OwnReward = std::function<void(std::size_t member)>;

    /**
     * Makes a member for each set of arrays, and fills these as before the first frame.
     * \param reward for a search in hindsight; may be empty
     */
    void Bind(std::vector<MemberArrays> members, OwnReward reward);

    /// Begins an episode in each member.
    void Reset(const std::vector<EpisodeStart>& starts);

    const Episode& GetEpisode(std::size_t member) const
    {
        return *m_episodes.at(member);
    }

    /// Throws an Error if a step cannot begin.
    void CheckStep(uint32_t command) const;

    /// Takes all members through a frame, or a part of it. An exception ends the episodes.
    void Step(uint32_t command);

    /// Writes the actions that the built-in agents have decided on.
    void Act();

    /// Changes SLAs, prices or loads in these cells, or in all, for the rest of the episodes.
    void Change(const std::vector<std::string>& assignments, const std::vector<uint32_t>& cells);

    /// Saves the built-in agents of the first member.
    void Save(const std::string& file);

    /// Frees the simulator, until the next Reset.
    void Close();

    /// \return whether several members can run in one process
    bool SharesProcess() const;

    Episode::Format GetFormat() const
    {
        return {m_options, m_shape, *m_actions, *m_values};
    }

  private:
    Scenario Load(const std::vector<std::string>& overrides) const;
    ScenarioShape Measure(const Scenario& scenario, const Controller& controller) const;
    void CheckFixedSlices(const Scenario& scenario, const Controller& controller) const;
    std::vector<Ptr<Agent>> MakeAgents(const Scenario& scenario,
                                       std::vector<std::string> overrides,
                                       std::size_t member) const;
    void Start(const std::vector<EpisodeStart>& starts);

    const EnvironmentOptions m_options;
    const Scenario m_scenario;
    ScenarioShape m_shape;
    Time m_frameDuration;
    std::optional<ActionEncoding> m_actions;
    std::optional<ValueTable> m_values;

    std::vector<MemberArrays> m_members;
    OwnReward m_ownReward;
    std::vector<std::vector<Ptr<Agent>>> m_agents; //!< by member; they outlive the episodes
    std::shared_ptr<FrameClock> m_clock;
    std::vector<std::unique_ptr<Episode>> m_episodes;
    std::thread::id m_thread;
};

} // namespace ns3::slicing

#endif // SLICING_ENVIRONMENT_H
