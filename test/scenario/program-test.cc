// SPDX-License-Identifier: GPL-2.0-only

#include "scenario-fixture.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

namespace ns3::slicing
{

namespace fs = std::filesystem;

/// Runs slicing-sim in a folder of its own.
class Program : public testing::Test
{
  protected:
    pid_t Start(Texts flags, rlim_t largestFile = RLIM_INFINITY)
    {
        flags.insert(flags.begin(), m_command.begin(), m_command.end());
        std::vector<char*> arguments;
        for (auto& flag : flags)
        {
            arguments.push_back(flag.data());
        }
        arguments.push_back(nullptr);
        const int log = creat((m_logs / "log").c_str(), 0600);
        const pid_t child = fork();
        if (child == 0)
        {
            const rlimit limit{largestFile, largestFile};
            if (dup2(log, 1) > 0 && dup2(log, 2) > 0 && chdir(m_folder.path.c_str()) == 0 &&
                (largestFile == RLIM_INFINITY || setrlimit(RLIMIT_FSIZE, &limit) == 0))
            {
                std::signal(SIGHUP, m_onHangUp);
                execv(SLICING_SIM, arguments.data());
            }
            _exit(127);
        }
        close(log);
        return child;
    }

    /// \return the exit status, or -1 after a crash
    static int Wait(pid_t child)
    {
        int status = 0;
        waitpid(child, &status, 0);
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

    void Expect(int status, const Texts& flags, const std::string& message = "")
    {
        EXPECT_EQ(Wait(Start(flags)), status) << flags.back() << ": " << m_logs.Read("log");
        EXPECT_THAT(m_logs.Read("log"), testing::HasSubstr(message));
    }

    nlohmann::json ReadSummary(const std::string& out)
    {
        return nlohmann::json::parse(m_folder.Read(out + "/summary.json"));
    }

    /// Starts a run that lasts until a signal, and waits until it has written frames.
    pid_t StartLong(const std::string& out, Texts flags = {})
    {
        flags.insert(flags.end(), {"--model=slot", "--frames=10000000", "--out=" + out});
        const pid_t child = Start(flags);
        const fs::path part = m_folder / (out + "/frames.csv.slicing-part");
        std::error_code absent;
        for (int tries = 0; tries < 6000 && (fs::file_size(part, absent) == 0 || absent); ++tries)
        {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        return child;
    }

    /// \return the content of each file in a folder
    std::map<std::string, std::string> ReadAll(const std::string& folder)
    {
        std::map<std::string, std::string> files;
        for (const auto& file : fs::directory_iterator(m_folder / folder))
        {
            files[file.path().filename()] = m_folder.Read(file.path());
        }
        return files;
    }

    Texts m_command{SLICING_SIM, "--scenario=thesis-1", "--frames=100", "--agent=random"};
    sighandler_t m_onHangUp{SIG_DFL};
    Folder m_folder;
    Folder m_logs;
};

TEST_F(Program, OneSeedGivesIdenticalFilesInSeparateProcesses)
{
    m_folder.Write("busy.toml", BUSY);
    for (const std::string out : {"a", "b"})
    {
        Expect(0, {"--scenario=busy.toml", "--model=ip", "--RngRun=7", "--out=" + out});
    }
    for (const std::string file : {"frames.csv", "delays.csv", "flowmon.xml"})
    {
        EXPECT_GT(m_folder.Read("a/" + file).size(), 1000U);
        EXPECT_EQ(m_folder.Read("a/" + file), m_folder.Read("b/" + file));
    }
    EXPECT_EQ(ReadSummary("a")["slices"], ReadSummary("b")["slices"]);
    EXPECT_EQ(ReadSummary("a")["rng_run"], 7);
    EXPECT_EQ(ReadSummary("a")["scenario_text"], BUSY);
}

TEST_F(Program, AFrozenAgentThatWasNotLoadedIsNoted)
{
    Expect(0, {"--agent=factored", "--learn=false", "--out=untrained"}, "it knows nothing");
    EXPECT_EQ(ReadSummary("untrained")["notes"].size(), 1U);
    Expect(0, {"--agent=factored", "--save=policy"});
    Expect(0, {"--agent=factored", "--learn=false", "--load=policy", "--out=trained"});
    EXPECT_TRUE(ReadSummary("trained")["notes"].empty());
}

TEST_F(Program, BadInputIsAMessageAndTouchesNothing)
{
    const std::vector<std::pair<std::string, std::string>> cases{
        {"--frame=5", "did you mean 'frames'"},
        {"--frames=-5", "negative"},
        {"--frames=0", "out of range"},
        {"--frames=12x", "not a finite number"},
        {"--frames", "needs a value"},
        {"thesis-2", "not a flag"},
        {"--agent=statik", "did you mean 'static'"},
        {"--model=slots", "did you mean"},
        {"--learn=maybe", "neither true nor false"},
        {"--RngRun=-1", "negative"},
        {"--RngSeed=0", "out of range"},
        {"--data=none", "not a folder"},
        {"--load=none", "cannot load none"},
        {"--save=.", "not a regular file"},
        {"--save=out/frames.csv", "the results"},
        {"--scenario=tractor", "--data"},
        {"--PrintAttributes=ns3::slicing::Slise", "did you mean 'ns3::slicing::Slice'"},
        {"--ns3::slicing::Slice::Start=soon", "a time with its unit"},
        {"--ns3::slicing::Slice::Strat=1s", "did you mean 'Start'"}};
    for (const auto& [flag, message] : cases)
    {
        Expect(1, {"--out=out", "--save=agent", flag}, message);
        EXPECT_TRUE(fs::is_empty(m_folder.path)) << flag;
    }
}

TEST_F(Program, AnswersQuestionsAndTakesNs3Defaults)
{
    Expect(0, {"--list"}, "reference-cell");
    Expect(0, {"--print=random-3"}, "# The scenario random-3.");
    Expect(1, {"--print=random-0"}, "not a built-in scenario");
    Expect(0, {"--help"}, "--overwrite");
    Expect(0, {"--version"}, " on ns-3");
    Expect(0, {"--PrintAttributes=ns3::slicing::UeGroup"}, "Radius");
    Expect(0, {"--ns3::slicing::Cell::FrameDuration=20ms", "--out=two words"});
    EXPECT_EQ(ReadSummary("two words")["simulated_s"], 2);
    Expect(0, {"--ns3::slicing::Cell::ResourceBlocks=100"}, "of 100 in a cell");
}

TEST_F(Program, EarlierFilesAreReplacedOnlyOnRequest)
{
    Expect(0, {"--model=ip", "--out=out", "--save=new/agent"});
    const std::string frames = m_folder.Read("out/frames.csv");
    const std::string agent = m_folder.Read("new/agent");
    Expect(1, {"--out=out"}, "--overwrite");
    Expect(1, {"--save=new/agent"}, "--overwrite");
    Expect(1, {"--out=out", "--overwrite", "--load=new/agent", "--agent=static"}, "cannot load");
    EXPECT_EQ(m_folder.Read("out/frames.csv"), frames);
    EXPECT_EQ(m_folder.Read("new/agent"), agent);

    Expect(0, {"--load=new/agent", "--save=./new/agent"});
    EXPECT_NE(m_folder.Read("new/agent"), agent);
    Expect(0, {"--out=out", "--overwrite"});
    EXPECT_EQ(ReadSummary("out")["model"], "frame");
    EXPECT_FALSE(fs::exists(m_folder / "out/flowmon.xml"));
}

TEST_F(Program, EachCellsAgentHasItsOwnFile)
{
    Expect(0, {"--set=Layout.Cells=2", "--save=agent.bin"});
    EXPECT_NE(m_folder.Read("agent-cell0.bin"), m_folder.Read("agent-cell1.bin"));
    Expect(0, {"--set=Layout.Cells=2", "--load=agent.bin", "--out=out"});
    EXPECT_EQ(ReadSummary("out")["data_files"].size(), 2U);
}

TEST_F(Program, LoadAloneSelectsTheSavedAgent)
{
    m_command.pop_back();
    Expect(0, {"--agent=q-learning", "--set=Layout.Cells=2", "--save=q.bin"});
    Expect(0, {"--set=Layout.Cells=2", "--load=q.bin", "--out=alone"}, "agent q-learning");
    Expect(0, {"--set=Layout.Cells=2", "--load=q.bin", "--out=named", "--agent=q-learning"});
    EXPECT_EQ(m_folder.Read("alone/frames.csv"), m_folder.Read("named/frames.csv"));
    Expect(1, {"--load=none"}, "cannot load none");

    Expect(0, {"--model=slot", "--agent=no-slicing", "--save=baseline"});
    Expect(1, {"--model=slot", "--load=baseline"}, "add --agent=static");
    m_folder.Write("s.toml", "[Agent]\nType = 'no-slicing'\n[[Slice]]\nName = 'a'");
    Expect(0, {"--scenario=s.toml", "--load=baseline"}, "agent no-slicing");
}

TEST_F(Program, AKeyThatIsSetToItsDefaultOutranksTheSavedValue)
{
    Expect(0, {"--agent=forecast", "--set=Agent.Window=2", "--save=saved"});
    Expect(0, {"--agent=forecast", "--load=saved", "--out=kept"});
    EXPECT_EQ(ReadSummary("kept")["agent_attributes"]["Window"], "2");
    for (const auto* flag : {"--set=Agent.Window=100", "--ns3::slicing::ForecastAgent::Window=100"})
    {
        Expect(0, {"--agent=forecast", "--load=saved", flag, "--out=set", "--overwrite"});
        EXPECT_EQ(ReadSummary("set")["agent_attributes"]["Window"], "100") << flag;
    }
}

TEST_F(Program, AWriteThatFailsIsAnErrorAndKeepsEarlierResults)
{
    Expect(0, {"--out=out"});
    EXPECT_EQ(Wait(Start({"--frames=5000", "--out=out", "--overwrite"}, 100000)), 1);
    EXPECT_THAT(m_logs.Read("log"), testing::HasSubstr("frames.csv: File too large"));
    EXPECT_EQ(ReadSummary("out")["frames"], 100);
    EXPECT_EQ(std::distance(fs::directory_iterator(m_folder / "out"), {}), 2);
}

TEST_F(Program, ASignalLeavesValidFilesAndTheAgent)
{
    for (int signal : {SIGINT, SIGTERM, SIGHUP, SIGXCPU})
    {
        const std::string out = std::to_string(signal);
        const pid_t child = StartLong(out, {"--save=" + out + "/agent"});
        kill(child, signal);
        ASSERT_EQ(Wait(child), 128 + signal);
        const auto summary = ReadSummary(out);
        const std::string rows = m_folder.Read(out + "/frames.csv");
        EXPECT_EQ(summary["interrupted"], true);
        EXPECT_EQ(std::count(rows.begin(), rows.end(), '\n'), 1 + 3 * summary["frames"].get<int>());
        Expect(0, {"--load=" + out + "/agent"});
        EXPECT_EQ(ReadAll(out).size(), 4U + fs::exists(m_folder / (out + "/ues.csv")));
    }
}

TEST_F(Program, NohupKeepsARunGoing)
{
    m_onHangUp = SIG_IGN;
    const pid_t child = StartLong("out");
    kill(child, SIGHUP);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    kill(child, SIGTERM);
    EXPECT_EQ(Wait(child), 128 + SIGTERM);
}

TEST_F(Program, ASecondRunIsRefusedThePlacesOfTheFirst)
{
    const pid_t first = StartLong("out", {"--save=agent"});
    Expect(1, {"--out=out"}, "another run is writing");
    Expect(1, {"--out=./out/", "--overwrite"}, "another run is writing");
    Expect(1, {"--save=agent", "--out=other"}, "another run is writing agent");
    EXPECT_FALSE(fs::exists(m_folder / "other"));
    kill(first, SIGTERM);
    EXPECT_EQ(Wait(first), 128 + SIGTERM);
    EXPECT_EQ(ReadSummary("out")["interrupted"], true);
}

TEST_F(Program, WhatAKilledRunLeftIsClearedByTheNext)
{
    const pid_t child = StartLong("out", {"--save=out/agent"});
    kill(child, SIGKILL);
    Wait(child);
    Expect(0, {"--out=out", "--save=out/agent"});
    using testing::Key;
    EXPECT_THAT(ReadAll("out"),
                testing::ElementsAre(Key("agent"), Key("frames.csv"), Key("summary.json")));
}

TEST_F(Program, ADiskThatFillsAtTheLastFileKeepsAllEarlierResults)
{
    Expect(0, {"--model=ip", "--out=out"});
    const auto before = ReadAll("out");
    EXPECT_EQ(Wait(Start({"--frames=1", "--out=out", "--overwrite"}, 1500)), 1);
    EXPECT_THAT(m_logs.Read("log"), testing::HasSubstr("summary.json: File too large"));
    EXPECT_EQ(ReadAll("out"), before);
}

TEST_F(Program, AKillWhileAgentsAreSavedLeavesAllOldOrAllNew)
{
    m_command.insert(m_command.end(), {"--set=Layout.Cells=150", "--frames=1", "--overwrite"});
    Expect(0, {"--save=old/a"});
    Expect(0, {"--save=new/a", "--RngRun=2"});
    // The first moment is while the files are written, and the second while they are renamed.
    for (const bool renaming : {false, true})
    {
        fs::remove_all(m_folder / "both");
        fs::copy(m_folder / "old", m_folder / "both");
        const pid_t child = Start({"--save=both/a", "--RngRun=2"});
        auto isDue = [&] {
            return renaming ? m_folder.Read("both/a-cell0") == m_folder.Read("new/a-cell0")
                            : fs::exists(m_folder / "both/a-cell9.slicing-part");
        };
        bool ended = false;
        while (!ended && !isDue())
        {
            ended = waitpid(child, nullptr, WNOHANG) != 0;
        }
        if (!ended)
        {
            kill(child, SIGKILL);
            Wait(child);
        }
        Expect(0, {"--load=both/a"});
        const std::string kept =
            m_folder.Read("both/a-cell0") == m_folder.Read("old/a-cell0") ? "old" : "new";
        for (int cell = 0; cell < 150; ++cell)
        {
            const std::string file = "/a-cell" + std::to_string(cell);
            ASSERT_EQ(m_folder.Read("both" + file), m_folder.Read(kept + file)) << file;
        }
    }
}

TEST_F(Program, ASaveThatWasKilledAmidItsRenamingIsFinished)
{
    m_command.emplace_back("--set=Layout.Cells=3");
    Expect(0, {"--save=old/a"});
    Expect(0, {"--save=new/a", "--RngRun=2"});
    m_folder.Write("old/a-cell0", m_folder.Read("new/a-cell0"));
    m_folder.Write("old/a-cell1.slicing-part", m_folder.Read("new/a-cell1"));
    m_folder.Write("old/a-cell2.slicing-part", m_folder.Read("new/a-cell2"));
    m_folder.Write("old/a.slicing-lock",
                   std::string("/a-cell3\0a-cell0\0a-cell1\0a-cell2\0\0", 34));
    m_folder.Write("old/a-cell3", "of an earlier save with more cells");
    Expect(0, {"--load=old/a"});
    EXPECT_EQ(ReadAll("old"), ReadAll("new"));
}

TEST_F(Program, ASaveOfFewerCellsLeavesNoneOfTheEarlierOnes)
{
    Expect(0, {"--set=Layout.Cells=3", "--save=a"});
    Expect(1, {"--set=Layout.Cells=2", "--load=a", "--save=a"}, "the agents of 3 cells");
    Expect(0, {"--set=Layout.Cells=2", "--save=a", "--overwrite"});
    Expect(1, {"--set=Layout.Cells=3", "--load=a"}, "cannot load a-cell2");
}

TEST_F(Program, TheSummaryHoldsTheDefaultsAndTheFilesThatTheyName)
{
    Expect(0, {"--out=plain"});
    EXPECT_EQ(ReadSummary("plain")["defaults"], nlohmann::json::object());

    m_folder.Write("load.csv", "rbs\n5\n");
    setenv("NS_GLOBAL_VALUE", "RngRun=3;ChecksumEnabled=true", 1);
    setenv("NS_ATTRIBUTE_DEFAULT", "ns3::slicing::Controller::Theta=0.5", 1);
    Expect(0, {"--ns3::slicing::TraceLaw::File=load.csv", "--out=set"});
    setenv("NS_ATTRIBUTE_DEFAULT", "ns3::slicing::Controller::Theta=2", 1);
    Expect(1, {"--out=bad"}, "NS_ATTRIBUTE_DEFAULT: ns3::slicing::Controller::Theta");
    setenv("NS_ATTRIBUTE_DEFAULT", "ns3::slicing::Controller::Teta=1", 1);
    Expect(1, {"--out=bad"}, "did you mean 'Theta'");
    unsetenv("NS_GLOBAL_VALUE");
    unsetenv("NS_ATTRIBUTE_DEFAULT");

    const auto summary = ReadSummary("set");
    EXPECT_EQ(summary["rng_run"], 3);
    EXPECT_EQ(summary["defaults"],
              (nlohmann::json{{"ChecksumEnabled", "true"},
                              {"ns3::slicing::Controller::Theta", "0.5"},
                              {"ns3::slicing::TraceLaw::File", "load.csv"}}));
    EXPECT_EQ(summary["data_files"].at(0)["bytes"], 6);
}

} // namespace ns3::slicing
