// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/slicing-baseline-sharing.h"
#include "ns3/slicing-ledger.h"

#include <gmock/gmock.h>

namespace ns3::slicing
{

namespace
{

using testing::ElementsAre;

/// Three slices on 50 RBs, each with a quota of 10.
class LedgerTest : public testing::Test
{
  protected:
    LedgerTest()
    {
        m_state.capacity.rb = {50, 50};
        for (SliceId id = 0; id < 3; ++id)
        {
            auto& s = m_state.slices.emplace_back();
            s.id = id;
            s.slice = m_slices.emplace_back(CreateObject<Slice>());
            s.quota.amount[DOWNLINK_RB] = 10;
        }
    }

    void SetPriority(SliceId id, double priority)
    {
        auto control = std::make_shared<SliceControl>();
        control->priority = priority;
        m_state.slices[id].control = control;
    }

    template <typename Policy>
    std::vector<uint32_t> Divide(const std::vector<uint32_t>& needs)
    {
        Ledger ledger;
        ledger.Configure(CreateObject<Policy>(), m_state.capacity, 500000);
        ledger.BeginFrame(m_state);
        for (auto& claim : ledger.Claims(DOWNLINK))
        {
            claim.need = needs[claim.id];
        }
        ledger.Divide(DOWNLINK, 0);
        std::vector<uint32_t> grants;
        for (const auto& claim : ledger.Claims(DOWNLINK))
        {
            grants.push_back(claim.grant);
        }
        return grants;
    }

    CellState m_state;
    std::vector<Ptr<Slice>> m_slices;
};

TEST_F(LedgerTest, SpareRbsAreLentByTheAgentsPriorities)
{
    EXPECT_THAT(Divide<LendingSharing>({50, 50, 4}), ElementsAre(23, 23, 4));
    SetPriority(1, 2);
    EXPECT_THAT(Divide<LendingSharing>({50, 50, 50}), ElementsAre(10, 30, 10));
    SetPriority(2, 1);
    EXPECT_THAT(Divide<LendingSharing>({50, 50, 25}), ElementsAre(10, 15, 25));
    EXPECT_THAT(Divide<StrictPrioritySharing>({50, 50, 20}), ElementsAre(0, 30, 20));
}

TEST_F(LedgerTest, RatiosHoldUnderAPolicyThatKnowsNothingOfThem)
{
    SetPriority(0, 1);
    m_slices[1]->minRatio = 20;
    m_slices[2]->dedicatedRatio = 10;
    EXPECT_THAT(Divide<StrictPrioritySharing>({50, 50, 0}), ElementsAre(35, 10, 0));
    EXPECT_THAT(Divide<StrictPrioritySharing>({50, 4, 0}), ElementsAre(41, 4, 0));
    m_slices[0]->maxRatio = 30;
    EXPECT_THAT(Divide<StrictPrioritySharing>({50, 50, 0}), ElementsAre(15, 30, 0));
}

} // namespace

} // namespace ns3::slicing
