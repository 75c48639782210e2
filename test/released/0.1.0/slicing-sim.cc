// SPDX-License-Identifier: GPL-2.0-only

// Runs a scenario with an agent, writes the result files and prints a table. See --help.

#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-checkpoint.h"
#include "ns3/slicing-recorder.h"
#include "ns3/slicing-scenario-agents.h"
#include "ns3/slicing-sim-options.h"
#include "ns3/slicing-simulation.h"
#include "ns3/slicing-static-agent.h"
#include "ns3/slicing-type-names.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <iomanip>
#include <iostream>

using namespace ns3;
using namespace ns3::slicing;
namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

namespace
{

volatile std::sig_atomic_t g_signal = 0;

/// A bar on standard error, if that is a terminal.
class ProgressBar
{
  public:
    ~ProgressBar()
    {
        std::cerr << (m_terminal ? "\r\033[K" : "");
    }

    /// \param replay the number of a replay of a search, from 1; 0 for the run itself
    void Show(uint64_t done, uint64_t total, uint64_t replay = 0)
    {
        if (!m_terminal || Clock::now() < m_due)
        {
            return;
        }
        m_due = Clock::now() + std::chrono::milliseconds(100);
        const auto filled = WIDTH * done / total;
        std::cerr << "\r[" << std::string(filled, '#') << std::string(WIDTH - filled, '.')
                  << "] frame " << done << " of " << total
                  << (replay > 0 ? ", replay " + std::to_string(replay) : "") << "\033[K";
    }

  private:
    static constexpr uint64_t WIDTH = 30;

    bool m_terminal{isatty(STDERR_FILENO) != 0};
    Clock::time_point m_due;
};

/// \return the scenario; with --load and no --agent, its agent is the one that was saved
Scenario
ChooseScenario(const SimOptions& options)
{
    auto overrides = options.overrides;
    auto namesAgent = [](const std::string& text) { return text.rfind("Agent.Type=", 0) == 0; };
    // A pipe can be read only once.
    if (options.load.empty() || fs::is_fifo(options.load) ||
        std::any_of(overrides.begin(), overrides.end(), namesAgent))
    {
        return LoadScenario(options.scenario, overrides, options.data);
    }
    // The baselines that act in every slot are saved as static too, so that name says too little.
    const TypeId saved = FindSavedType(options.load);
    if (saved != StaticAgent::GetTypeId())
    {
        overrides.insert(overrides.begin(), "Agent.Type=" + DashedName(saved));
    }
    Scenario scenario = LoadScenario(options.scenario, overrides, options.data);
    if (scenario.agent.type != saved)
    {
        Fail("cannot load ",
             options.load,
             " into the agent ",
             scenario.agentName,
             "; add --agent=",
             DashedName(saved));
    }
    return scenario;
}

/// \return the files that --save will write, once it is known that it may
std::vector<std::string>
CheckSave(const SimOptions& options, const Scenario& scenario)
{
    if (options.save.empty())
    {
        return {};
    }
    auto resolve = [](const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); };
    auto files = ListCheckpoints(scenario, options.save);
    for (const auto& file : files)
    {
        CheckWritable(file,
                      options.overwrite || (!options.load.empty() &&
                                            resolve(options.load) == resolve(options.save)));
        for (const auto& result : Recorder::FILES)
        {
            const fs::path taken = resolve(fs::path(options.out) / result);
            if (!options.out.empty() &&
                (resolve(file) == taken || resolve(file) == taken.parent_path()))
            {
                Fail("--save: the results of --out go to ", file);
            }
        }
    }
    return files;
}

RunDescription
Describe(const SimOptions& options, const Scenario& scenario, const Agent& agent)
{
    RunDescription run;
    run.scenario = scenario.name;
    run.model = DashedName(scenario.model);
    run.agent = scenario.agentName;
    run.agentAttributes = GetAttributeTexts(agent);
    run.scenarioText = scenario.text;
    run.overrides = scenario.overrides;
    run.flags = options.flags;
    run.notes = scenario.notes;
    // Only summary.json needs the checksums, which take a third as long as parsing.
    if (options.out.empty())
    {
        return run;
    }
    for (const auto& file : scenario.files)
    {
        run.dataFiles.emplace_back(file);
    }
    if (!options.load.empty())
    {
        for (const auto& file : FindCheckpoints(scenario, options.load))
        {
            run.dataFiles.emplace_back(file);
        }
    }
    return run;
}

std::vector<Ptr<Agent>>
PrepareAgents(const SimOptions& options, const Scenario& scenario)
{
    ProgressBar bar;
    return CreateAgents(scenario,
                        options.load,
                        [&bar](uint64_t replay, uint64_t frame, uint64_t frames) {
                            bar.Show(frame, frames, replay + 1);
                        });
}

/// Runs the frames, or those up to a signal. \return the seconds that they took
double
RunFrames(Simulation& simulation, uint64_t frames)
{
    // Until now a signal ends the program at once, since nothing has been written.
    for (int signal : {SIGINT, SIGTERM})
    {
        std::signal(signal, [](int number) { g_signal = number; });
    }
    ProgressBar bar;
    const auto start = Clock::now();
    do
    {
        simulation.Step();
        bar.Show(simulation.GetFrames(), frames);
    } while (simulation.GetFrames() < frames && g_signal == 0);
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Calls a function, and prints the message of what it throws. \return whether it succeeded
template <typename Function>
bool
Attempt(Function function)
{
    try
    {
        function();
        return true;
    }
    catch (const std::exception& error)
    {
        std::cerr << "slicing-sim: " << error.what() << '\n';
        return false;
    }
}

int
Run(const SimOptions& options)
{
    Scenario scenario = ChooseScenario(options);
    const auto checkpoints = CheckSave(options, scenario);
    Recorder recorder(options.out, options.overwrite);
    const auto agents = PrepareAgents(options, scenario);
    // Not an error: an untrained learner is a fair baseline, and other agents need no training.
    if (!agents.front()->IsLearning() && options.load.empty())
    {
        scenario.notes.emplace_back("the agent is frozen without --load, so it is untrained");
    }
    for (const auto& note : scenario.notes)
    {
        std::cerr << "slicing-sim: note: " << note << '\n';
    }
    Simulation simulation(scenario, agents);
    RunDescription run = Describe(options, scenario, *agents.front());

    recorder.ExpectFrames(scenario.run->frames);
    for (const auto& controller : simulation.GetControllers())
    {
        recorder.Attach(controller);
    }
    run.wallSeconds = RunFrames(simulation, scenario.run->frames);
    run.interrupted = simulation.GetFrames() < scenario.run->frames;

    // The results are written even if the agents cannot be.
    const bool saved = Attempt([&] {
        for (std::size_t i = 0; i < checkpoints.size(); ++i)
        {
            fs::create_directories(fs::absolute(checkpoints[i]).parent_path());
            agents[i]->Save(checkpoints[i]);
        }
    });
    const Summary summary =
        recorder.Finish(run, options.out.empty() ? "" : simulation.GetModel()->GetFlowMonitorXml());

    std::cout << "Scenario " << run.scenario << ", model " << run.model << ", agent " << run.agent
              << ", RngRun " << RngSeedManager::GetRun() << ": "
              << (run.interrupted ? "interrupted after " : "") << summary.frames << " frames, "
              << summary.SimulatedSeconds() << " s simulated in " << std::fixed
              << std::setprecision(2) << run.wallSeconds << " s\n\n"
              << FormatTable(summary);
    if (!options.out.empty())
    {
        std::cout << "The results are in " << options.out << '\n';
    }
    if (!saved)
    {
        return EXIT_FAILURE;
    }
    return run.interrupted ? 128 + g_signal : EXIT_SUCCESS;
}

} // namespace

int
main(int argc, char* argv[])
{
    // A limit on the size of files then fails a write, as a full disk does.
    std::signal(SIGXFSZ, SIG_IGN);
    int status = EXIT_FAILURE;
    Attempt([&] {
        const auto options = ParseSimOptions({argv + 1, argv + argc});
        status = options ? Run(*options) : EXIT_SUCCESS;
    });
    return status;
}
