// SPDX-License-Identifier: GPL-2.0-only

// What must hold in seeded random scenarios, under a hostile agent.

#include "random-scenario.h"

#include "ns3/slicing-gnb.h"

#include <cmath>

namespace ns3::slicing
{
namespace
{

/// Asks for anything finite: nothing, less than nothing, crumbs, or more than there is.
class HostileAgent : public Agent
{
  public:
    Allocation Decide(const CellState& state) override
    {
        const std::array extremes{0.0, -1e300, 1e-300, 1e-4, 1.7e308};
        Allocation allocation;
        for (const auto& s : state.slices)
        {
            for (auto resource : RESOURCES)
            {
                const uint32_t kind = m_random.Below(4);
                if (kind == 0)
                {
                    allocation[s.id][resource] = extremes[m_random.Below(extremes.size())];
                }
                else if (kind == 1)
                {
                    allocation[s.id][resource] =
                        m_random.Uniform() * state.capacity.Total(resource);
                }
            }
        }
        return allocation;
    }
};

/// Checks one cell against its own traces.
class Auditor
{
  public:
    Auditor(Ptr<Controller> controller, bool hasLinks)
        : m_controller(controller),
          m_hasLinks(hasLinks)
    {
        controller->TraceConnectWithoutContext("Frame", MakeCallback(&Auditor::CheckFrame, this));
        controller->GetCell()->TraceConnectWithoutContext("Grant",
                                                          MakeCallback(&Auditor::NoteGrant, this));
        controller->GetCell()->TraceConnectWithoutContext(
            "Delivery",
            MakeCallback(&Auditor::NoteDelivery, this));
    }

    std::vector<double> rewards;
    uint64_t deliveries{0};

  private:
    /// When grants were decided, their direction, and whether they are of a mini-slot.
    using Slot = std::tuple<Nanos, Direction, bool>;

    void NoteGrant(const Grant& grant)
    {
        // 5G-LENA cannot hold a retransmission back, not even when its slice's quota has fallen.
        if (grant.attempt > 1 && !DynamicCast<Gnb>(m_controller->GetCell()))
        {
            return;
        }
        // A slot and a mini-slot that are decided at one time are on air at different ones.
        m_slots[{grant.time, grant.direction, grant.slotShare < 1}][grant.slice] += grant.rbs;
    }

    void NoteDelivery(const PacketFate& packet)
    {
        EXPECT_GT(packet.time, packet.arrival);
        ++deliveries;
        m_onAir.push_back(packet);
    }

    void CheckFrame(const CellState& state)
    {
        std::map<SliceId, Quota> quotas;
        PerResource<double> sums{};
        for (const auto& s : state.slices)
        {
            quotas[s.id] = s.quota;
            rewards.push_back(s.reward.Total());
            for (auto resource : RESOURCES)
            {
                EXPECT_GE(s.quota.amount[resource], 0);
                sums[resource] += s.quota.amount[resource];
            }
            for (auto direction : DIRECTIONS)
            {
                EXPECT_GE(s.quota.Rb(direction),
                          s.fixedShare ? 0
                                       : std::min(s.slice->minRb, state.capacity.rb[direction]));
                EXPECT_LE(s.quota.Rb(direction),
                          std::max<double>(s.slice->minRb,
                                           s.slice->maxRatio * state.capacity.rb[direction] / 100));
                const auto& link = s.report.link[direction];
                EXPECT_THAT(link.satisfaction, testing::AllOf(testing::Ge(0), testing::Le(1)));
                EXPECT_THAT(link.delay, testing::AllOf(testing::Ge(0), testing::Lt(100)));
                EXPECT_TRUE(std::isfinite(link.demandRb + link.backlogRb));
                EXPECT_LE(link.latePackets, link.duePackets);
            }
        }
        for (auto resource : RESOURCES)
        {
            EXPECT_LE(sums[resource], state.capacity.Total(resource) + 1e-9);
        }
        CheckSlots(state, quotas);
        CheckTotals(state);
    }

    /// \return what a slice may be granted at one time, under a quota that has held since a time
    uint32_t GetMostRbs(const Slot& slot, Nanos since, const Quota& quota) const
    {
        const auto [time, direction, isMini] = slot;
        const uint32_t band = m_controller->GetCapacity().rb[direction];
        const auto gnb = DynamicCast<Gnb>(m_controller->GetCell());
        if (time < since || !gnb)
        {
            return time < since ? band : quota.Rb(direction);
        }
        const RadioParameters& radio = gnb->GetParameters();
        const Carrier& carrier = gnb->GetCarrier();
        if (isMini && radio.preemption && direction == DOWNLINK)
        {
            // The quota holds on average over the slot's mini-slots.
            return quota.Rb(direction) * (14 / radio.miniSlotSymbols);
        }
        if (isMini && time < since + (radio.SlotsToAir(direction) + 1) * carrier.SlotLength())
        {
            // Its RBs were kept free under the quota before.
            return band;
        }
        // What a slot's whole RBGs fall short of a grant is made up in later slots.
        return quota.Rb(direction) + (radio.rbgScheduling ? 2 * carrier.RbgSize(direction) : 0);
    }

    void CheckSlots(const CellState& state, const std::map<SliceId, Quota>& quotas)
    {
        // A frame shows the quotas of its end. Until a delayed action arrives, earlier ones hold.
        Time delay;
        for (const char* name : {"ReportDelay", "ActionDelay"})
        {
            TimeValue value;
            m_controller->GetAttribute(name, value);
            delay += value.Get();
        }
        const Nanos since = (state.frameStart + delay % state.frameDuration).GetNanoSeconds();
        const Capacity& capacity = state.capacity;
        for (const auto& [slot, grants] : std::exchange(m_slots, {}))
        {
            const auto direction = std::get<Direction>(slot);
            uint32_t all = 0;
            for (const auto& [slice, rbs] : grants)
            {
                ASSERT_EQ(quotas.count(slice), 1);
                EXPECT_TRUE(capacity.lends || rbs <= GetMostRbs(slot, since, quotas.at(slice)))
                    << "slice " << slice << " got " << rbs << " " << DIRECTION_NAMES[direction]
                    << " RBs of " << quotas.at(slice).Rb(direction) << " at " << std::get<0>(slot)
                    << " ns";
                all += rbs;
            }
            EXPECT_LE(all, capacity.rb[direction]);
        }
    }

    /// What the meters call under way must really be in a queue or on air.
    void CheckTotals(const CellState& state)
    {
        const Nanos end = (state.frameStart + state.frameDuration).GetNanoSeconds();
        m_onAir.remove_if([end](const PacketFate& packet) { return packet.time < end; });
        const auto gnb = DynamicCast<Gnb>(m_controller->GetCell());
        for (SliceId id = 0; state.capacity.hasPackets && id < m_controller->GetNSlices(); ++id)
        {
            for (auto direction : DIRECTIONS)
            {
                const auto& totals = *m_controller->GetCell()->GetTotals(id, direction);
                EXPECT_LE(totals.underWay, totals.offered);
                EXPECT_EQ(totals.offered, totals.delivered + totals.Dropped() + totals.underWay);
                // Under ip, a limited backhaul has packets on a link, where the gNB sees none.
                if (gnb && !(m_hasLinks && gnb->HasBackhaulLimit()))
                {
                    const auto onAir = std::count_if(m_onAir.begin(), m_onAir.end(), [&](auto& p) {
                        return p.slice == id && p.direction == direction;
                    });
                    EXPECT_EQ(totals.underWay, gnb->CountPackets(id, direction) + onAir)
                        << "slice " << id << " in frame " << state.frame;
                }
            }
        }
    }

    Ptr<Controller> m_controller;
    bool m_hasLinks;
    std::list<PacketFate> m_onAir; //!< traced as delivered at a time that is yet to come
    std::map<Slot, std::map<SliceId, uint32_t>> m_slots;
};

/// \return each reward, and then each cell's number of deliveries
std::vector<double>
Audit(const Scenario& scenario)
{
    auto agent = CreateObject<HostileAgent>();
    agent->AssignStreams(1);
    std::list<Auditor> auditors;
    Simulation simulation(scenario, {agent});
    for (const auto& controller : simulation.GetControllers())
    {
        auditors.emplace_back(controller, scenario.run->model == "ip");
    }
    while (simulation.GetFrames() < scenario.run->frames && !testing::Test::HasFailure())
    {
        simulation.Step();
    }
    std::vector<double> results;
    for (const auto& auditor : auditors)
    {
        results.insert(results.end(), auditor.rewards.begin(), auditor.rewards.end());
        results.push_back(static_cast<double>(auditor.deliveries));
    }
    return results;
}

class Properties : public testing::TestWithParam<std::string>
{
};

TEST_P(Properties, HoldInRandomScenariosUnderAHostileAgent)
{
    const std::map<std::string, uint32_t> cases{{"frame", 60}, {"slot", 60}, {"ip", 20}, {"nr", 8}};
    double deliveries = 0;
    for (uint32_t seed = FirstCase(); seed <= Cases(cases.at(GetParam())) && !HasFailure(); ++seed)
    {
        RandomScenario random(seed,
                              GetParam() == "nr"      ? NOT_ON_NR
                              : GetParam() == "frame" ? NOT_ON_FRAME
                                                      : 0U);
        if (GetParam() == "frame")
        {
            random.SetSlices("Demand", "{ Type = 'Poisson', Mean = 3 }");
        }
        if (GetParam() == "nr")
        {
            // 5G-LENA takes seconds for each simulated second of load.
            random.SetSlices("Traffic.Interval", "'10ms'").SetSlices("Traffic.PacketSize", "1400");
        }
        const std::string text = random.Write(MilliSeconds(600));
        SCOPED_TRACE(text);
        const Scenario scenario =
            FromText(text, {"Run.Model=" + GetParam(), "Run.SharedAgent=true"});
        const auto first = Audit(scenario);
        EXPECT_TRUE(HasFailure() || Audit(scenario) == first) << "a second run differs";
        deliveries += first.back();
    }
    EXPECT_EQ(deliveries > 0, GetParam() != "frame");
}

INSTANTIATE_TEST_SUITE_P(Models,
                         Properties,
                         testing::ValuesIn(WithNr({"frame", "slot", "ip"})),
                         [](const auto& info) { return info.param; });

} // namespace
} // namespace ns3::slicing
