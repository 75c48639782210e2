// SPDX-License-Identifier: GPL-2.0-only

// Runs a scenario with an agent, writes the result files and prints a table. See --help.

#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-agent-files.h"
#include "ns3/slicing-describe-run.h"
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

/// From now on a signal lets the program finish or remove its files.
void
CatchSignals()
{
    for (int signal : {SIGINT, SIGTERM, SIGHUP, SIGXCPU})
    {
        const auto before = std::signal(signal, [](int number) { g_signal = number; });
        if (signal == SIGHUP && before == SIG_IGN)
        {
            std::signal(signal, SIG_IGN); // as nohup has asked
        }
    }
    // What reads the messages may have gone with the terminal.
    std::signal(SIGPIPE, SIG_IGN);
}

/// Before the first frame there is nothing to keep, and earlier files must stay.
void
GiveUpOnSignal()
{
    if (g_signal != 0)
    {
        Fail("interrupted before the first frame; nothing was written");
    }
}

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

void
CheckSaveIsNoResult(const SimOptions& options, const Scenario& scenario)
{
    auto resolve = [](const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); };
    for (const auto& file : ListCheckpoints(scenario, options.save))
    {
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
}

std::vector<Ptr<Agent>>
PrepareAgents(const SimOptions& options, const Scenario& scenario)
{
    ProgressBar bar;
    return CreateAgents(scenario,
                        options.load,
                        [&bar](uint64_t replay, uint64_t frame, uint64_t frames) {
                            GiveUpOnSignal();
                            bar.Show(frame, frames, replay + 1);
                        });
}

/// Runs the frames, or those up to a signal. \return the seconds that they took
double
RunFrames(Simulation& simulation, uint64_t frames)
{
    GiveUpOnSignal();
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
    CatchSignals();
    std::optional<AgentSaver> saver;
    if (!options.save.empty())
    {
        CheckSaveIsNoResult(options, scenario);
        saver.emplace(options.save, CountAgents(scenario), options.overwrite, options.load);
    }
    Recorder recorder(options.out, options.overwrite);
    ConfigureRecorder(recorder, *scenario.run);
    const auto agents = PrepareAgents(options, scenario);
    // Not an error: a learner as it starts is a fair baseline, and other agents need no training.
    if (!agents.front()->IsLearning() && options.load.empty())
    {
        scenario.notes.emplace_back(
            "the agent is frozen without --load, so it knows nothing of this scenario");
    }
    for (const auto& note : scenario.notes)
    {
        std::cerr << "slicing-sim: note: " << note << '\n';
    }
    Simulation simulation(scenario, agents);
    RunDescription run = DescribeRun(scenario, agents.front());
    run.flags = options.flags;
    // Only summary.json needs the checksums, which take a third as long as parsing.
    if (!options.out.empty())
    {
        run.dataFiles = ListDataFiles(scenario, options.load);
    }

    if (scenario.run->warmUpFrames > 0)
    {
        RunFrames(simulation, scenario.run->warmUpFrames);
        GiveUpOnSignal();
    }
    for (const auto& controller : simulation.GetControllers())
    {
        recorder.Attach(controller);
    }
    run.wallSeconds = RunFrames(simulation, scenario.run->frames);
    run.interrupted = simulation.GetFrames() < scenario.run->frames;

    // The results are written even if the agents cannot be.
    const bool saved = !saver || Attempt([&] { saver->Save(agents); });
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
    int status = EXIT_SUCCESS;
    const bool ran = Attempt([&] {
        const auto options = ParseSimOptions({argv + 1, argv + argc});
        status = options ? Run(*options) : EXIT_SUCCESS;
    });
    return ran ? status : g_signal != 0 ? 128 + g_signal : EXIT_FAILURE;
}
