// SPDX-License-Identifier: GPL-2.0-only

// A scheduler of one's own, beside the built-in ones, in a slice whose UEs have unlike channels.

#include "ns3/command-line.h"
#include "ns3/double.h"
#include "ns3/simulator.h"
#include "ns3/slicing-controller.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-gnb.h"
#include "ns3/slicing-laws.h"
#include "ns3/slicing-service-source.h"
#include "ns3/slicing-static-agent.h"
#include "ns3/string.h"

#include <iomanip>

using namespace ns3;
using namespace ns3::slicing;

/// Modified largest weighted delay first: proportional fair, times the wait of the oldest packet.
class MlwdfScheduler : public UeScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            TypeId("MlwdfScheduler").SetParent<UeScheduler>().AddConstructor<MlwdfScheduler>();
        return tid;
    }

    double GetMetric(const UeInfo& ue) const override
    {
        return ue.GetHeadOfLineDelay().GetSeconds() * ue.GetRate() / (ue.GetMeanRate() + 1);
    }
};

NS_OBJECT_ENSURE_REGISTERED(MlwdfScheduler);

namespace
{

void
Evaluate(const std::string& scheduler, Time duration)
{
    auto gnb = CreateObject<Gnb>();
    gnb->AssignStreams(0);
    auto controller = CreateObject<Controller>();
    controller->SetCell(gnb);
    controller->SetAgent(CreateObject<StaticAgent>());
    const SliceId id =
        controller->AddSlice(CreateObjectWithAttributes<Slice>("Name",
                                                               StringValue("video"),
                                                               "Scheduler",
                                                               StringValue(scheduler)));
    for (int64_t i = 1; i <= 8; ++i)
    {
        auto sinr = CreateObjectWithAttributes<ConstantLaw>("Value", DoubleValue(3.0 * i + 2));
        auto ue = CreateObjectWithAttributes<Ue>("Sinr", PointerValue(sinr));
        gnb->Attach(ue);
        auto source = CreateObjectWithAttributes<EmbbSource>("DataRate", StringValue("3Mbps"));
        source->SetAttribute("Arrivals", StringValue("Poisson"));
        source->AssignStreams(100 * i);
        gnb->AddSource(ue, ue->Join("video"), source);
    }

    controller->Start();
    Simulator::Stop(duration);
    Simulator::Run();
    controller->Flush();
    const DelayHistogram& delays = gnb->GetTotals(id, DOWNLINK)->delays;
    std::cout << std::setw(18) << scheduler << std::fixed << std::setprecision(1);
    for (double percent : {50, 99})
    {
        std::cout << std::setw(8) << 1000 * delays.GetPercentile(percent);
    }
    std::cout << "\n";
    Simulator::Destroy();
}

} // namespace

int
main(int argc, char* argv[])
try
{
    Time duration = Seconds(20);
    CommandLine cmd(__FILE__);
    cmd.AddValue("duration", "The simulated time", duration);
    cmd.Parse(argc, argv);

    std::cout << "         delay, ms  median     p99\n";
    for (const char* scheduler : {"RoundRobin", "ProportionalFair", "MaxRate", "Mlwdf"})
    {
        Evaluate(scheduler, duration);
    }
    return 0;
}

catch (const Error& error)
{
    std::cerr << error.what() << "\n";
    return 1;
}
