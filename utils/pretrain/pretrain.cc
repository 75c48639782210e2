// SPDX-License-Identifier: GPL-2.0-only

// Trains the factored agent's value network on random cells, and writes its weights as C++ text.
// In each round, actors run new cells with the latest weights while the learner replays the earlier
// rounds. The weights do not depend on the number of actors.

#include "actor.h"

#include "ns3/command-line.h"
#include "ns3/slicing-output-files.h"
#include "ns3/slicing-random-cell.h"
#include "ns3/slicing-vectorised.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <deque>
#include <iostream>
#include <thread>

using namespace ns3;
using namespace ns3::slicing;
using namespace ns3::slicing::factored;

namespace
{

constexpr std::size_t BATCH = 32;       //!< trajectories
constexpr std::size_t MEMORY = 400'000; //!< trajectories, which take 2.7 GB
constexpr double FIRST_LEARNING_RATE = 0.001;
constexpr double LAST_LEARNING_RATE = 0.00002;

struct Options
{
    std::string out;
    uint64_t seed{1};
    uint32_t rounds{50};
    uint32_t cells{200};
    uint32_t updates{10000};
    uint32_t actors{std::max(std::thread::hardware_concurrency(), 1U)};
};

/// A process that runs some cells, since ns-3 has one simulator in each.
class ActorProcess
{
  public:
    ActorProcess(const std::vector<uint64_t>& cells, uint64_t seed, ValueNetwork* network)
        : m_file(std::tmpfile(), std::fclose),
          m_pid(m_file ? fork() : -1)
    {
        if (m_pid < 0)
        {
            Fail("cannot start an actor: ", std::strerror(errno));
        }
        if (m_pid > 0)
        {
            return;
        }
        Archive archive([this](std::string_view bytes) {
            std::fwrite(bytes.data(), 1, bytes.size(), m_file.get());
        });
        for (uint64_t cell : cells)
        {
            auto trajectories = Act(cell, seed, network);
            archive(cell, trajectories);
        }
        _exit(std::fflush(m_file.get()) == 0 && !std::ferror(m_file.get()) ? 0 : 1);
    }

    /// Waits for the process, and adds each cell's trajectories.
    void Collect(std::map<uint64_t, std::vector<Trajectory>>& byCell)
    {
        if (int status = 0; waitpid(m_pid, &status, 0) < 0 || status != 0)
        {
            Fail("an actor has failed");
        }
        std::string bytes(lseek(fileno(m_file.get()), 0, SEEK_END), '\0');
        std::rewind(m_file.get());
        bytes.resize(std::fread(bytes.data(), 1, bytes.size(), m_file.get()));
        for (Archive archive(bytes); archive.HasUnread();)
        {
            uint64_t cell = 0;
            archive(cell);
            archive(byCell[cell]);
        }
    }

  private:
    std::unique_ptr<FILE, int (*)(FILE*)> m_file;
    pid_t m_pid;
};

/// \return the mean loss of a round's updates, whose learning rate follows half a cosine
double
Replay(const Options& options,
       uint32_t round,
       const std::deque<Trajectory>& memory,
       ValueNetwork& network)
{
    FlushDenormals flush;
    Random random(options.seed, round);
    std::vector<const Trajectory*> batch(BATCH);
    double loss = 0;
    for (uint32_t update = 0; update < options.updates; ++update)
    {
        for (auto& trajectory : batch)
        {
            trajectory = &memory[random.Below(static_cast<uint32_t>(memory.size()))];
        }
        const double done =
            (round - 1 + static_cast<double>(update) / options.updates) / options.rounds;
        loss += network.Learn(batch,
                              LAST_LEARNING_RATE + (FIRST_LEARNING_RATE - LAST_LEARNING_RATE) *
                                                       (1 + std::cos(M_PI * done)) / 2);
    }
    return loss / options.updates;
}

void
Pretrain(const Options& options)
{
    OutputFiles files(options.out, {options.out}, true);
    ValueNetwork network(options.seed);
    std::deque<Trajectory> memory;
    uint64_t nextCell = FIRST_TRAINING_CELL;
    for (uint32_t round = 0; round <= options.rounds; ++round)
    {
        std::vector<std::vector<uint64_t>> cells(options.actors);
        for (uint32_t i = 0; round < options.rounds && i < options.cells; ++i)
        {
            cells[i % options.actors].push_back(nextCell++);
        }
        std::vector<ActorProcess> actors;
        actors.reserve(cells.size());
        for (const auto& some : cells)
        {
            actors.emplace_back(some, options.seed, round > 1 ? &network : nullptr);
        }
        if (!memory.empty())
        {
            const double loss = Replay(options, round, memory, network);
            std::cout << fmt::format("round {}: {} trajectories, loss {:.5f}",
                                     round,
                                     memory.size(),
                                     loss)
                      << std::endl;
        }
        std::map<uint64_t, std::vector<Trajectory>> byCell;
        for (auto& actor : actors)
        {
            actor.Collect(byCell);
        }
        for (auto& [cell, trajectories] : byCell)
        {
            std::move(trajectories.begin(), trajectories.end(), std::back_inserter(memory));
        }
        while (memory.size() > MEMORY)
        {
            memory.pop_front();
        }
    }

    learn::Network& trained = network.GetNetwork();
    OutputFile& out = files.Open(options.out);
    out.Write("// Written by utils/pretrain.sh.");
    for (std::size_t i = 0; i < trained.GetNParameters(); ++i)
    {
        out.Write(fmt::format("{}{:.5f}F,", i % 8 == 0 ? '\n' : ' ', trained.GetParameters()[i]));
    }
    out.Write("\n");
    files.Commit();
}

} // namespace

int
main(int argc, char* argv[])
{
    Options options;
    CommandLine line(__FILE__);
    line.AddValue("out", "The file for the weights", options.out);
    line.AddValue("seed", "Seeds the weights, the exploration and the cells' RngRun", options.seed);
    line.AddValue("rounds", "Rounds of acting and learning", options.rounds);
    line.AddValue("cells", "New cells in each round", options.cells);
    line.AddValue("updates", "Steps of Adam in each round", options.updates);
    line.AddValue("actors", "Processes that run cells", options.actors);
    line.Parse(argc, argv);
    try
    {
        if (options.out.empty() ||
            std::min({options.rounds, options.cells, options.updates, options.actors}) == 0)
        {
            Fail("name a file with --out, and give no count of 0");
        }
        Pretrain(options);
    }
    catch (const std::exception& error)
    {
        std::cerr << "slicing-pretrain: " << error.what() << '\n';
        return 1;
    }
}
