// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-describe-run.h"

#include "slicing-agent-files.h"
#include "slicing-scenario-agents.h"

#include "ns3/slicing-checkpoint.h"
#include "ns3/slicing-defaults.h"
#include "ns3/slicing-type-names.h"
#include "ns3/slicing-value-text.h"

#include <boost/algorithm/string/predicate.hpp>

namespace ns3::slicing
{

RunDescription
DescribeRun(const Scenario& scenario, Ptr<const Agent> agent)
{
    RunDescription run;
    run.scenario = scenario.name;
    run.model = DashedName(scenario.model);
    if (agent)
    {
        run.agent = scenario.agentName;
        run.agentAttributes = GetAttributeTexts(*agent);
    }
    run.scenarioText = scenario.text;
    run.overrides = scenario.overrides;
    run.notes = scenario.notes;
    return run;
}

std::vector<DataFile>
ListDataFiles(const Scenario& scenario, const std::string& load)
{
    auto names = scenario.files;
    for (const auto& [attribute, value] : GetChangedDefaults())
    {
        const bool isObject = value.find("File=") != std::string::npos && value.back() == ']';
        auto settings = SplitObjectText(isObject ? value : "").settings;
        settings.emplace_back(attribute, value);
        for (const auto& [key, text] : settings)
        {
            std::error_code absent;
            if (boost::ends_with(key, "File") && std::filesystem::is_regular_file(text, absent))
            {
                names.insert(text);
            }
        }
    }
    std::vector<DataFile> files(names.begin(), names.end());
    if (!load.empty())
    {
        for (const auto& file : FindCheckpoints(scenario, load))
        {
            files.emplace_back(file);
        }
    }
    return files;
}

void
ConfigureRecorder(Recorder& recorder, const RunOptions& run)
{
    recorder.AddFields(run.fields);
    if (run.ueFrames)
    {
        recorder.WriteUeFrames();
    }
    recorder.ExpectFrames(run.frames - run.warmUpFrames);
}

} // namespace ns3::slicing
