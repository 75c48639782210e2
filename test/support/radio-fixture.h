// SPDX-License-Identifier: GPL-2.0-only

#ifndef RADIO_FIXTURE_H
#define RADIO_FIXTURE_H

#include "traffic-fixture.h"

#include "ns3/constant-position-mobility-model.h"
#include "ns3/constant-velocity-mobility-model.h"
#include "ns3/node.h"
#include "ns3/simulator.h"
#include "ns3/slicing-controller.h"
#include "ns3/slicing-gnb.h"

#include <list>

namespace ns3::slicing
{

using Settings = std::vector<Given>;

constexpr Nanos SLOT = MS / 2;

// Transport blocks of TS 38.214 at MCS 28 of table 1, in 12 symbols with 12 DM-RS elements.
constexpr uint32_t BYTES_OF_5_RBS = 469;
constexpr uint32_t BYTES_OF_51_RBS = 4612;

/// \return the settings of a cell with the top MCS, and no errors, processing stage, headers or
/// limit on grants
inline Settings
Ideal(Settings more = {})
{
    more.insert(more.begin(),
                {{"Mcs", "28"},
                 {"Bler", "0"},
                 {"ProcessingCapacity", "0"},
                 {"Headers", "false"},
                 {"ControlChannelElements", "0"}});
    return more;
}

inline Settings
Poisson(const char* interval, uint32_t ipBytes)
{
    return {{"Interval", interval},
            {"Arrivals", "Poisson"},
            {"PacketSize", std::to_string(ipBytes - HEADER_BYTES)}};
}

inline Ptr<Source>
Traffic(Direction direction, Settings settings, int64_t stream)
{
    settings.emplace_back("Direction", direction == UPLINK ? "Uplink" : "Downlink");
    return MakeSource("Embb", settings, stream);
}

/// \return a node at a place, which moves along the x axis if it has a speed
inline Ptr<Node>
NodeAt(Vector position, double speed = 0)
{
    Ptr<MobilityModel> mobility = CreateObject<ConstantPositionMobilityModel>();
    if (speed != 0)
    {
        mobility = CreateObject<ConstantVelocityMobilityModel>();
    }
    mobility->SetPosition(position);
    if (auto moving = DynamicCast<ConstantVelocityMobilityModel>(mobility))
    {
        moving->SetVelocity({speed, 0, 0});
    }
    auto node = CreateObject<Node>();
    node->AggregateObject(mobility);
    return node;
}

/// \return the Mobility of a gNB or a UE
inline Given
At(Vector position, double speed = 0)
{
    return {"Mobility", NodeAt(position, speed)->GetObject<MobilityModel>()};
}

/// Asks for what the test has written down.
struct FixedAgent : Agent
{
    Allocation Decide(const CellState& state) override
    {
        Allocation active;
        for (const auto& s : state.slices)
        {
            active[s.id] = wanted[s.id];
            if (wanted.GetControls().count(s.id) > 0)
            {
                active.Control(s.id) = wanted.Control(s.id);
            }
        }
        return active;
    }

    Allocation wanted;
};

/// A cell, and all that its trace sources have told.
struct Watched
{
    explicit Watched(Ptr<Controller> controller)
        : controller(controller),
          gnb(DynamicCast<Gnb>(controller->GetCell()))
    {
        gnb->TraceConnectWithoutContext("Grant", MakeBoundCallback(&Keep<Grant>, &grants));
        gnb->TraceConnectWithoutContext("Delivery",
                                        MakeBoundCallback(&Keep<PacketFate>, &delivered));
        controller->TraceConnectWithoutContext("Frame",
                                               MakeBoundCallback(&Keep<CellState>, &frames));
        controller->TraceConnectWithoutContext("Frame", MakeCallback(&Watched::CountPackets, this));
    }

    /// Each packet that the meters have under way is in the gNB, or was traced and is still on air.
    void CountPackets(const CellState& state)
    {
        // The count visits every UE, so long runs are only sampled.
        if (state.frame > 200 && state.frame % 101 != 0)
        {
            return;
        }
        const Nanos end = (state.frameStart + state.frameDuration).GetNanoSeconds();
        onAir.insert(onAir.end(),
                     delivered.begin() +
                         static_cast<std::ptrdiff_t>(std::min(counted, delivered.size())),
                     delivered.end());
        counted = delivered.size();
        onAir.erase(std::remove_if(onAir.begin(),
                                   onAir.end(),
                                   [end](const auto& p) { return p.time < end; }),
                    onAir.end());
        for (SliceId id = 0; id < controller->GetNSlices(); ++id)
        {
            for (auto direction : DIRECTIONS)
            {
                const auto traced = std::count_if(onAir.begin(), onAir.end(), [&](const auto& p) {
                    return p.slice == id && p.direction == direction;
                });
                ASSERT_EQ(Totals(id, direction).underWay, gnb->CountPackets(id, direction) + traced)
                    << "frame " << state.frame << ", slice " << id;
            }
        }
    }

    template <typename T>
    static void Keep(std::vector<T>* all, const T& one)
    {
        all->push_back(one);
    }

    Request& Wanted(SliceId id) const
    {
        return DynamicCast<FixedAgent>(controller->GetAgent())->wanted[id];
    }

    SliceControl& Control(SliceId id) const
    {
        return DynamicCast<FixedAgent>(controller->GetAgent())->wanted.Control(id);
    }

    /// Adds a slice that is named by its id, and its quota.
    SliceId AddSlice(double rbs, Settings settings = {}) const
    {
        settings.emplace_back("Name", std::to_string(controller->GetNSlices()));
        SliceId id = controller->AddSlice(Make<Slice>("Slice", settings));
        Wanted(id)[DOWNLINK_RB] = rbs;
        return id;
    }

    const PacketTotals& Totals(SliceId id, Direction direction = DOWNLINK) const
    {
        return *gnb->GetTotals(id, direction);
    }

    /// \return the mean over the frames of a figure of a slice's report
    double Mean(double LinkReport::*figure, SliceId id, Direction direction = DOWNLINK) const
    {
        double sum = 0;
        for (const auto& frame : frames)
        {
            sum += frame.slices.at(id).report.link[direction].*figure;
        }
        return sum / static_cast<double>(frames.size());
    }

    double UsedRb(SliceId id, Direction direction = DOWNLINK) const
    {
        return Mean(&LinkReport::usedRb, id, direction);
    }

    double Mbps(SliceId id, Direction direction = DOWNLINK) const
    {
        return static_cast<double>(Totals(id, direction).deliveredBytes) * 8e-4 /
               static_cast<double>(frames.size());
    }

    using Fate = std::tuple<Nanos, Nanos, Direction, uint32_t, uint32_t>;

    /// \return the arrival, delivery, direction, UE and size of each packet of a slice
    std::vector<Fate> Fates(SliceId id) const
    {
        std::vector<Fate> fates;
        for (const auto& p : delivered)
        {
            if (p.slice == id)
            {
                fates.emplace_back(p.arrival, p.time, p.direction, p.ue, p.bytes);
            }
        }
        std::sort(fates.begin(), fates.end());
        return fates;
    }

    double MeanDelayMs(SliceId id) const
    {
        double sum = 0;
        auto fates = Fates(id);
        for (const auto& fate : fates)
        {
            sum += static_cast<double>(std::get<1>(fate) - std::get<0>(fate));
        }
        return sum / MS / static_cast<double>(fates.size());
    }

    Ptr<Controller> controller;
    Ptr<Gnb> gnb;
    std::vector<Grant> grants;
    std::vector<PacketFate> delivered;
    std::vector<CellState> frames;
    std::vector<PacketFate> onAir;
    std::size_t counted{0}; //!< of the delivered
};

/// Cells of 51 RBs on the slot model. Whatever a test does, no packet may go missing.
class RadioTest : public testing::Test
{
  protected:
    void TearDown() override
    {
        Reset();
    }

    /// Ends the simulation. The next one draws the same numbers.
    void Reset()
    {
        for (const auto& cell : m_cells)
        {
            for (SliceId id = 0; id < cell.controller->GetNSlices(); ++id)
            {
                for (auto direction : DIRECTIONS)
                {
                    const auto& t = cell.Totals(id, direction);
                    EXPECT_EQ(t.offered, t.delivered + t.Dropped() + t.underWay);
                    EXPECT_LE(t.underWay, t.offered);
                }
            }
        }
        Simulator::Destroy();
        m_cells.clear();
        m_stream = 100;
    }

    Watched& AddCell(Settings settings = Ideal())
    {
        settings.insert(settings.begin(), {"ResourceBlocks", "51"});
        auto gnb = Make<Gnb>("Gnb", settings);
        gnb->AssignStreams(1);
        auto controller = CreateObject<Controller>();
        controller->SetCell(gnb);
        controller->SetAgent(CreateObject<FixedAgent>());
        controller->Start();
        return m_cells.emplace_back(controller);
    }

    static Ptr<Ue> AddUe(const Watched& cell,
                         SliceId slice,
                         const Settings& settings = {{"Sinr", Constant(40)}})
    {
        auto ue = Make<Ue>("Ue", settings);
        ue->Join(std::to_string(slice));
        cell.gnb->Attach(ue);
        return ue;
    }

    Ptr<Ue> Load(Ptr<Ue> ue, Direction direction, const Settings& traffic)
    {
        ue->GetGnb()->AddSource(ue, 0, Traffic(direction, traffic, m_stream += 10));
        return ue;
    }

    Ptr<Ue> Flood(Ptr<Ue> ue, Direction direction = DOWNLINK)
    {
        return Load(ue, direction, {{"DataRate", "100Mbps"}});
    }

    void Simulate(double seconds)
    {
        Simulator::Stop(MilliSeconds(std::llround(seconds * 1000)));
        Simulator::Run();
        for (const auto& cell : m_cells)
        {
            cell.controller->Flush();
        }
    }

    std::list<Watched> m_cells;
    int64_t m_stream{100};
};

} // namespace ns3::slicing

#endif // RADIO_FIXTURE_H
