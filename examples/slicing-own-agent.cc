// SPDX-License-Identifier: GPL-2.0-only

// An agent of one's own, on the slot model: no IP stack and no radio knowledge are needed.

#include "ns3/command-line.h"
#include "ns3/double.h"
#include "ns3/pointer.h"
#include "ns3/simulator.h"
#include "ns3/slicing-controller.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-gnb.h"
#include "ns3/slicing-laws.h"
#include "ns3/slicing-service-source.h"
#include "ns3/slicing-type-names.h"
#include "ns3/string.h"

using namespace ns3;
using namespace ns3::slicing;

/// Asks for what each slice is expected to need, and for enough to clear its backlog.
class BacklogAgent : public Agent
{
  public:
    Allocation Decide(const CellState& state) override
    {
        Allocation allocation;
        for (const auto& slice : state.slices)
        {
            const auto& link = slice.report.link[DOWNLINK];
            allocation.SetRb(slice.id, 1.2 * link.estimatedRb + link.backlogRb);
        }
        return allocation;
    }
};

namespace
{

void
AddReward(double* sum, const CellState& state)
{
    *sum += state.TotalReward() * state.frameDuration.GetSeconds();
}

/// \return the agent's mean reward a frame, in a cell with a heavy and a light slice
double
Evaluate(Ptr<Agent> agent, Time duration)
{
    auto gnb = CreateObject<Gnb>();
    gnb->AssignStreams(0);
    auto controller = CreateObject<Controller>();
    controller->SetCell(gnb);
    controller->SetAgent(agent);
    for (const auto& [name, rate] : {std::pair{"heavy", "40Mbps"}, {"light", "8Mbps"}})
    {
        SliceId id =
            controller->AddSlice(CreateObjectWithAttributes<Slice>("Name", StringValue(name)));
        auto sinr = CreateObjectWithAttributes<ConstantLaw>("Value", DoubleValue(25));
        auto ue = CreateObjectWithAttributes<Ue>("Sinr", PointerValue(sinr));
        gnb->Attach(ue);
        auto source = CreateObjectWithAttributes<EmbbSource>("DataRate", StringValue(rate));
        source->SetAttribute("Arrivals", StringValue("Poisson"));
        source->AssignStreams(100 * (id + 1L));
        gnb->AddSource(ue, ue->Join(name), source);
    }

    double sum = 0;
    controller->TraceConnectWithoutContext("Frame", MakeBoundCallback(&AddReward, &sum));
    controller->Start();
    Simulator::Stop(duration);
    Simulator::Run();
    controller->Flush();
    Simulator::Destroy();
    return sum / duration.GetSeconds();
}

} // namespace

int
main(int argc, char* argv[])
try
{
    std::string rival = "static";
    Time duration = Seconds(20);
    CommandLine cmd(__FILE__);
    cmd.AddValue("rival", "The agent to compare with", rival);
    cmd.AddValue("duration", "The simulated time", duration);
    cmd.Parse(argc, argv);

    ObjectFactory rivals(FindType(Agent::GetTypeId(), rival).GetName());
    std::cout << "Mean reward a frame\n";
    std::cout << "  own agent: " << Evaluate(CreateObject<BacklogAgent>(), duration) << "\n";
    std::cout << "  " << rival << ": " << Evaluate(rivals.Create<Agent>(), duration) << "\n";
    return 0;
}

catch (const Error& error)
{
    std::cerr << error.what() << "\n";
    return 1;
}
