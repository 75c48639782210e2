// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_QUEUE_PLANNER_H
#define SLICING_QUEUE_PLANNER_H

#include "slicing-option-bid.h"
#include "slicing-planner.h"
#include "slicing-value-network.h"

#include <deque>
#include <map>

namespace ns3::slicing::factored
{

/**
 * Allocates a cell with queues. At each step, some ten times in an SLA's window, it values each
 * link's options and packs their mean requests. In each frame it meets what the options ask for.
 */
class QueuePlanner : public Planner
{
  public:
    explicit QueuePlanner(uint64_t seed);

    Allocation Plan(const CellState& state, const GetModel& getModel, const Trace& trace) override;
    void Observe(const CellState& state, const Learning* learning) override;

    ValueNetwork& GetNetwork()
    {
        return m_network;
    }

    void Serialize(Archive& archive);

  protected:
    /// \return an option that the link is to take whatever it is worth, to explore
    virtual std::optional<float> Explore(const OptionLink& link);

    /// Takes a link's latest steps, to learn from.
    virtual void Keep(Trajectory steps);

  private:
    struct CellPlan
    {
        void Serialize(Archive& archive);

        OptionCell cell;
        uint32_t framesLeft{0}; //!< of the step
    };

    void EndStep(const CellState& state, OptionCell& cell);
    void BeginStep(const CellState& state, const GetModel& getModel, OptionCell& cell);
    std::vector<std::vector<Candidate>> Predict(const CellState& state, OptionCell& cell);

    ValueNetwork m_network;
    std::map<uint32_t, CellPlan> m_plans; //!< by cell
    std::deque<Trajectory> m_memory;      //!< the latest last
    uint32_t m_unlearnt{0};               //!< of those
    Random m_random;
    bool m_learning{false};

    std::vector<Bid> m_bids;
    Packing m_packing;
};

} // namespace ns3::slicing::factored

#endif // SLICING_QUEUE_PLANNER_H
