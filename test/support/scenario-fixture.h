// SPDX-License-Identifier: GPL-2.0-only

#ifndef SCENARIO_FIXTURE_H
#define SCENARIO_FIXTURE_H

#include "traffic-fixture.h"

#include "ns3/slicing-recorder.h"
#include "ns3/slicing-scenario-agents.h"
#include "ns3/slicing-simulation.h"

namespace ns3::slicing
{

using Texts = std::vector<std::string>;

/// \return a number of random cases, times SLICING_CASES for a longer search than CI makes
inline uint32_t
Cases(uint32_t count)
{
    const char* factor = std::getenv("SLICING_CASES");
    return factor ? count * std::stoul(factor) : count;
}

/// \return the models, and nr where it is built
inline Texts
WithNr(Texts models)
{
    if (TypeId nr; TypeId::LookupByNameFailSafe("ns3::slicing::NrModel", &nr))
    {
        models.emplace_back("nr");
    }
    return models;
}

/// A folder that lasts as long as this object.
struct Folder
{
    Folder()
    {
        std::string name = testing::TempDir() + "slicing-XXXXXX";
        path = mkdtemp(name.data());
    }

    Folder(const Folder&) = delete;

    ~Folder()
    {
        std::filesystem::remove_all(path);
    }

    std::string operator/(const std::string& name) const
    {
        return path / name;
    }

    std::string Write(const std::string& name, const std::string& text) const
    {
        std::ofstream(path / name, std::ios::binary) << text;
        return path / name;
    }

    std::string Read(const std::string& name) const
    {
        std::ifstream stream(path / name, std::ios::binary);
        return {std::istreambuf_iterator<char>(stream), {}};
    }

    std::filesystem::path path;
};

/// Loads a scenario from its text, as s.toml, with the static agent unless another is named.
inline Scenario
FromText(const std::string& text, Texts overrides = {})
{
    overrides.insert(overrides.begin(), "Agent.Type=static");
    return LoadScenario(Folder().Write("s.toml", text), overrides);
}

/// Runs a scenario to its end. \param out the folder for the result files, if any
inline Summary
RunAll(const Scenario& scenario, const std::string& out = "")
{
    Simulation simulation(scenario, CreateAgents(scenario));
    Recorder recorder(out);
    recorder.ExpectFrames(scenario.run->frames);
    for (const auto& controller : simulation.GetControllers())
    {
        recorder.Attach(controller);
    }
    while (simulation.GetFrames() < scenario.run->frames)
    {
        simulation.Step();
    }
    return recorder.Finish();
}

/// \return a figure for each frame, cell and active slice
template <typename Figure>
std::vector<double>
Series(const Scenario& scenario, Figure figure)
{
    Simulation simulation(scenario, CreateAgents(scenario));
    std::vector<double> series;
    while (simulation.GetFrames() < scenario.run->frames)
    {
        simulation.Step();
        for (std::size_t cell = 0; cell < scenario.layout->cells; ++cell)
        {
            for (const auto& slice : simulation.GetState(cell).slices)
            {
                series.push_back(figure(slice));
            }
        }
    }
    return series;
}

/// Two cells with fading, moving UEs, both directions, drops, and slices and UEs that come and go.
inline const std::string BUSY = R"(
[Run]
Frames = 200
[Layout]
Cells = 2
[Radio]
PathLoss = "UMa"
Shadowing = true
Fading = true
Handover = false
[Cell]
ResourceBlocks = 12
[[Slice]]
Name = "video"
QueueLimit = 20000
Ues = [{ Count = 2, Radius = 200, Speed = 20 }, { Start = "0.3s", Stop = "1.5s" }]
Traffic = { Direction = "Both", DataRate = "2Mbps", Arrivals = "Poisson" }
[[Slice]]
Name = "control"
Service = "URLLC"
DiscardTime = "5ms"
Churn = { MeanOn = "300ms", MeanOff = "100ms" }
Ues = { Count = 3, Churn = { MeanOn = "200ms", MeanOff = "100ms" } }
Demand = { Type = "Poisson", Mean = 0.7 }
Traffic = { Direction = "Uplink", Interval = "20ms", RandomStart = false }
)";

} // namespace ns3::slicing

#endif // SCENARIO_FIXTURE_H
