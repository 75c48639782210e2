// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_MARGIN_AGENT_H
#define SLICING_MARGIN_AGENT_H

#include "ns3/slicing-agent.h"

namespace ns3::slicing
{

/**
 * Gives each slice and direction with traffic a factor times its recent demand, at least a floor,
 * and a part of its backlog. The rest stays unreserved. It learns nothing.
 */
class MarginAgent : public Agent
{
  public:
    static TypeId GetTypeId();

    Allocation Decide(const CellState& state) override;
    void Observe(const CellState& state) override;

  protected:
    void Serialize(Archive& archive) override;

  private:
    /// Asks for the processing and backhaul that each slice's RBs can use.
    void ReserveScarceShares(const CellState& state, Allocation& allocation) const;

    double m_factor{};
    double m_backlogShare{};
    uint32_t m_floor{};
    Time m_timeConstant;

    /// One slice in one direction.
    struct Link
    {
        void Serialize(Archive& archive);

        double demand{0};   //!< the recent mean, in RBs
        double bytes{0};    //!< the same of the bytes offered in a frame
        uint64_t frames{0}; //!< since its first traffic
    };

    std::map<std::pair<uint32_t, SliceId>, PerDirection<Link>> m_links; //!< by cell and slice
};

} // namespace ns3::slicing

#endif // SLICING_MARGIN_AGENT_H
