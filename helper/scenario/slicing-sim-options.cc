// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-sim-options.h"

#include "slicing-agent-choice.h"
#include "slicing-built-in.h"
#include "slicing-type-list.h"

#include "ns3/boolean.h"
#include "ns3/command-line.h"
#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-attributes.h"
#include "ns3/slicing-defaults.h"
#include "ns3/slicing-suggest.h"
#include "ns3/slicing-type-names.h"
#include "ns3/uinteger.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace ns3::slicing
{

namespace
{

const char* const HELP =
    R"(slicing-sim runs a scenario of a sliced gNB, whose resources an agent allocates.

  --scenario=NAME_OR_FILE  a built-in scenario or a TOML file [default]
  --model=NAME             frame, slot, ip or nr
  --agent=NAME             an agent from --list, or any registered TypeId
  --frames=N               the length of the run
  --RngRun=K               the number of the run, which seeds all that is random [1]
  --set=Path.Key=value     overrides a key of the scenario; may be repeated
  --data=DIR               the folder of data files
  --out=DIR                the folder for results; without it nothing is written
  --save=FILE              saves the agent after the run
  --load=FILE              starts from a saved agent, whose type is the default of --agent
  --learn=false            freezes the agent: it neither learns nor explores
  --overwrite              replaces earlier results and saved agents
  --list                   lists the built-in scenarios and the agents
  --print=NAME             prints a built-in scenario, to start your own from
  --types                  lists all attributes and trace sources, as JSON
  --version                prints the versions

ns-3's own flags work too, such as --PrintAttributes=ns3::slicing::Slice, --PrintGroup=Slicing,
--PrintGlobals and --ns3::slicing::Slice::MinRb=4.
)";

/// Flags that stand for an override.
const std::map<std::string, std::string> SHORTHANDS{{"model", "Run.Model"},
                                                    {"frames", "Run.Frames"},
                                                    {"agent", "Agent.Type"},
                                                    {"learn", "Agent.Learn"}};

const std::map<std::string, std::string SimOptions::*> TEXTS{{"scenario", &SimOptions::scenario},
                                                             {"data", &SimOptions::data},
                                                             {"out", &SimOptions::out},
                                                             {"save", &SimOptions::save},
                                                             {"load", &SimOptions::load}};

const std::set<std::string> NS3_QUESTIONS{"PrintAttributes",
                                          "PrintGlobals",
                                          "PrintGroup",
                                          "PrintGroups",
                                          "PrintTypeIds"};

/// ns-3's other global values choose its simulator and scheduler, and abort on a bad name.
const std::set<std::string> NS3_GLOBALS{"RngRun", "RngSeed", "ChecksumEnabled"};

/// ns-3's generator aborts on a seed of 0, or from its second modulus on.
constexpr uint32_t LARGEST_SEED = 4294944442;

void
PrintList()
{
    std::cout << "Scenarios:\n";
    for (const auto& [name, text] : GetBuiltInScenarios())
    {
        std::cout << fmt::format("  {:<18}{}\n",
                                 name,
                                 ParseToml(text, name).Take("Run").Take("Description").text);
    }
    std::cout << fmt::format("  {:<18}{}\n", "random-N", "a random cell for each N from 1");
    std::cout << fmt::format("Agents:\n  {}\n", fmt::join(ListAgentNames(), "\n  "));
}

/// \return whether the flag is a question, which has now been answered
bool
Answer(const std::string& name, const std::string& value)
{
    if (name == "help" || name == "h" || name == "PrintHelp")
    {
        std::cout << HELP;
    }
    else if (name == "list")
    {
        PrintList();
    }
    else if (name == "print")
    {
        const auto text = FindBuiltInScenario(value);
        if (!text)
        {
            Fail("--print: '", value, "' is not a built-in scenario; see --list");
        }
        std::cout << *text;
    }
    else if (name == "types")
    {
        std::cout << DescribeTypes() << '\n';
    }
    else if (name == "version" || name == "PrintVersion")
    {
        auto versions = GetVersions();
        std::cout << "slicing " << versions["slicing"] << " on ns-" << versions["ns-3"] << '\n';
    }
    else if (NS3_QUESTIONS.count(name) > 0)
    {
        const std::string subject =
            name == "PrintAttributes" ? RequireType(value).GetName() : value;
        CommandLine().Parse({"slicing-sim", "--" + name + "=" + subject});
    }
    else
    {
        return false;
    }
    return true;
}

[[noreturn]] void
RefuseFlag(const std::string& name)
{
    std::vector<std::string> known{"set", "overwrite", "list", "print", "types", "version", "help"};
    known.insert(known.end(), NS3_GLOBALS.begin(), NS3_GLOBALS.end());
    known.insert(known.end(), NS3_QUESTIONS.begin(), NS3_QUESTIONS.end());
    auto key = [](const auto& entry) { return entry.first; };
    std::transform(SHORTHANDS.begin(), SHORTHANDS.end(), std::back_inserter(known), key);
    std::transform(TEXTS.begin(), TEXTS.end(), std::back_inserter(known), key);
    Fail("there is no flag --",
         name,
         name == "seed" ? "; --RngRun seeds a run" : Suggest(name, known));
}

} // namespace

// ns-3's CommandLine is not used for these, since it cuts a value at its first space, reads
// "12x" as 12, ignores stray words and aborts on a bad attribute.
std::optional<SimOptions>
ParseSimOptions(const std::vector<std::string>& flags)
{
    SimOptions options;
    options.flags = flags;
    std::vector<std::string> shorthands;
    for (const auto& flag : flags)
    {
        const auto start = flag.find_first_not_of('-');
        if (start != 1 && start != 2)
        {
            Fail("'", flag, "' is not a flag; write one as in --scenario=default, and see --help");
        }
        const auto equals = flag.find('=');
        const std::string name = flag.substr(start, equals - start);
        const std::string value = equals == std::string::npos ? "" : flag.substr(equals + 1);
        auto required = [&]() -> const std::string& {
            if (value.empty())
            {
                Fail("--", name, " needs a value, as in --", name, "=VALUE");
            }
            return value;
        };
        if (Answer(name, value))
        {
            return std::nullopt;
        }
        if (name == "overwrite")
        {
            options.overwrite =
                value.empty() || DynamicCast<const BooleanValue>(
                                     ParseValue("--overwrite", MakeBooleanChecker(), value))
                                     ->Get();
        }
        else if (name == "set")
        {
            if (value.rfind("ns3::", 0) == 0)
            {
                Fail("--set takes a key of the scenario; write this one as --", value);
            }
            options.overrides.push_back(required());
        }
        else if (SHORTHANDS.count(name) > 0)
        {
            shorthands.push_back(SHORTHANDS.at(name) + "=" + required());
        }
        else if (TEXTS.count(name) > 0)
        {
            options.*TEXTS.at(name) = required();
        }
        else if (NS3_GLOBALS.count(name) > 0)
        {
            SetDefaultChecked(name, value);
        }
        else if (name.rfind("ns3::", 0) == 0)
        {
            SetDefaultChecked(name, value);
            options.overrides.push_back(name + "=" + value);
        }
        else
        {
            RefuseFlag(name);
        }
    }
    CheckEnvironmentDefaults();
    options.overrides.insert(options.overrides.end(), shorthands.begin(), shorthands.end());
    ParseValue("RngSeed",
               MakeUintegerChecker<uint32_t>(1, LARGEST_SEED),
               std::to_string(RngSeedManager::GetSeed()));
    return options;
}

} // namespace ns3::slicing
