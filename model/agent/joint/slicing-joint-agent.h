// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_JOINT_AGENT_H
#define SLICING_JOINT_AGENT_H

#include "slicing-joint-layout.h"

#include "ns3/slicing-action-table.h"
#include "ns3/slicing-agent.h"
#include "ns3/slicing-learners.h"
#include "ns3/traced-value.h"

#include <map>
#include <optional>

namespace ns3::slicing
{

/**
 * A learner that picks one row of an ActionTable from the recent demands, as in section 6.3 of the
 * thesis. The first cell that it serves fixes its slices and RBs.
 */
class JointAgent : public Agent
{
  public:
    /// Where the recent mean is taken off each reward before it is learnt from.
    enum Centring
    {
        WITH_PACKETS,
        ALWAYS,
        NEVER
    };

    static TypeId GetTypeId();

    void Validate(const CellState& state) override;
    Allocation Decide(const CellState& state) final;
    void Observe(const CellState& state) final;

  protected:
    /// \return the size of the table of actions, or 0 before the first frame
    uint32_t GetNActions() const
    {
        return m_actions;
    }

    /// Subclasses call these first.
    void Serialize(Archive& archive) override;
    std::vector<std::string> GetShapingAttributes() const override;

    /// \return the demand, cut off at the band, over an equal share of the band, less 1
    virtual float Feature(double demandRb, uint32_t band, std::size_t slices) const;

    /// \return whether a state holds the backlogs too, where there are queues
    virtual bool SeesBacklog() const;

    /// Keeps a factory of the user's, or throws an Error if the networks have been made already.
    void KeepFactory(learn::NetworkFactory& kept, learn::NetworkFactory factory);

  private:
    struct Episode
    {
        /// Notes the new backlog. \return the RBs that left the queues, served or dropped
        double Drain(const CellState& state);
        void Serialize(Archive& archive);

        std::vector<float> history;
        double backlogRb{0};   //!< of all slices, after the last frame
        uint32_t action{NONE}; //!< that of the frame under way
    };

    static constexpr uint32_t NONE = UINT32_MAX;

    /// \return the number of frames in a state, which lists their features, the oldest first
    virtual uint32_t GetHistory() const = 0;
    /// Makes a learner that knows nothing. \param features those of one frame
    virtual void Build(uint32_t features) = 0;
    virtual uint32_t Act(const CellState& cell, const float* state) = 0;
    /// \return the squared TD error
    virtual double Update(const learn::Transition& transition) = 0;

    /// Throws an Error that names the agent, unless the cause is empty.
    void Refuse(const std::string& cause) const;
    /// Calls Build. If that fails, the agent is left as before its first frame.
    void BuildAndSeal();
    uint32_t GetNFeatures() const;
    void Remember(const CellState& state, std::vector<float>& history) const;
    [[noreturn]] void Diverged(const CellState& state, const std::string& sign) const;

    uint32_t m_actionStep{};
    Centring m_centring{};
    bool m_centred{false};
    JointLayout m_layout;
    uint32_t m_actions{0};
    std::optional<ActionTable> m_table;
    std::map<uint32_t, Episode> m_episodes; //!< by cell
    std::vector<float> m_before;
    double m_drainBonus{};
    double m_largestReward{0};
    double m_meanReward{0};
    uint64_t m_updates{0};
    TracedValue<double> m_loss;
};

} // namespace ns3::slicing

#endif // SLICING_JOINT_AGENT_H
