// SPDX-License-Identifier: GPL-2.0-only

#ifndef RANDOM_SCENARIO_H
#define RANDOM_SCENARIO_H

#include "scenario-fixture.h"

#include "ns3/rng-seed-manager.h"

#include <boost/crc.hpp>

#include <functional>

namespace ns3::slicing
{

/// \return the first seed, which SLICING_FIRST_CASE moves on to repeat a failure or to pass it by
inline uint32_t
FirstCase()
{
    const char* seed = std::getenv("SLICING_FIRST_CASE");
    return seed ? std::stoul(seed) : 1;
}

/// Why a property may have to leave a key at its default.
enum Trait : unsigned
{
    NOT_ON_NR = 1, //!< the nr model refuses it
    BY_FRAME = 2,  //!< it is a matter of control, and so takes effect between frames
    ONCE = 4,      //!< it happens at a set time, so the run has no steady state
    CONTENDED = 8, //!< under it, load destroys capacity in a real network too
    ONLY_ON_NR = 16,
    NOT_ON_FRAME = 32, //!< the frame model refuses it
    CLOSED_LOOP = 128, //!< what is offered depends on what was delivered
    CORE = 64          //!< the slot model has no core, and only stands in for it
};

using Values = std::map<std::string, std::string>;
using Condition = std::function<bool(const Values& earlier)>;

/// \return that an earlier key has this value, or any if none is given
inline Condition
With(const std::string& key, const std::string& value = "")
{
    return [=](const Values& earlier) {
        return earlier.count(key) > 0 && (value.empty() || earlier.at(key) == value);
    };
}

/// A key of a scenario, and the values that it is drawn from. An empty one leaves the key out.
struct RandomKey
{
    std::string name;
    Texts values;
    unsigned traits{0};
    std::vector<Condition> needs{}; //!< without which the key is refused, and so left out
};

inline const std::string CHURN = "{ MeanOn = '150ms', MeanOff = '50ms' }";

inline const Condition SLICED = std::not_fn(With("Cell.Sharing", "'NoSlicing'"));

/// A new mechanism joins all properties with a row here, or in SLICE_KEYS.
inline const std::vector<RandomKey> CELL_KEYS{
    {"Layout.Cells", {"", "3"}, NOT_ON_NR | CONTENDED},
    {"Layout.Sectors", {"", "3"}, NOT_ON_NR, {With("Layout.Cells")}},
    {"Layout.InterSiteDistance", {"200", "500"}},
    {"Radio.PathPeriod", {"", "'20ms'"}, NOT_ON_NR},
    {"Radio.PathLoss", {"'FreeSpace'", "'UMa'", "'UMa'", "'UMi'"}},
    {"Radio.Shadowing", {"true", "false"}, NOT_ON_NR},
    {"Radio.Fading", {"true", "false"}, NOT_ON_NR},
    {"Radio.DelayProfile", {"", "", "'TDL-A'", "'Flat'"}, NOT_ON_NR},
    {"Radio.Interference", {"", "'ByRbg'"}, NOT_ON_NR},
    {"Radio.TimeToTrigger", {"", "'0s'", "'40ms'"}, NOT_ON_NR},
    {"Core.Delay", {"", "", "'3ms'"}, CORE},
    {"Controller.ActionDelay", {"", "", "'3ms'"}, NOT_ON_NR | NOT_ON_FRAME | BY_FRAME},
    {"Controller.ReportDelay", {"", "", "'12ms'"}, NOT_ON_NR | NOT_ON_FRAME | BY_FRAME},
    {"Change", {"", "", "[{ Time = '255ms', Slice.s0.Load = 3 }]"}, NOT_ON_NR | ONCE},
    {"Controller.Reward", {"'Quadratic'", "'Sigmoid'", "'Sla'"}},
    {"Cell.FrameDuration", {"'0.5ms'", "'2ms'", "", "", "'100ms'", "'1s'"}, NOT_ON_NR},
    {"Cell.ResourceBlocks", {"11", "24", "51"}},
    {"Cell.Numerology", {"0", "1", "2"}},
    {"Cell.Pattern", {"", "", "'DDDSU'", "'DSUU'"}, NOT_ON_NR},
    {"Cell.Sharing",
     {"'Isolation'",
      "'Isolation'",
      "'Lending'",
      "'Lending'",
      "'Ratios'",
      "'StrictPriority'",
      "'NvsResource'",
      "'NvsRate'",
      "'NoSlicing'"}},
    {"Cell.ProcessingCapacity", {"0", "0.1", "1"}},
    {"Cell.ProcessingWork", {"", "'DecodingTime'"}, NOT_ON_NR},
    {"Cell.LendProcessing", {"", "true"}, NOT_ON_NR | CONTENDED},
    {"Cell.BufferSize", {"", "", "20000"}, NOT_ON_NR | CONTENDED},
    {"Cell.BackhaulRate", {"", "", "'5Mbps'"}, NOT_ON_NR | CONTENDED},
    {"Cell.BackhaulQueue", {"5000", ""}, NOT_ON_NR},
    {"Cell.BlockHeader", {"", "", "20"}, NOT_ON_NR},
    {"Cell.UplinkSendingDelay", {"0", "2"}, NOT_ON_NR},
    {"Cell.RawBufferReports", {"", "true"}, NOT_ON_NR},
    {"Cell.Bler", {"", "", "0.5"}, NOT_ON_NR},
    {"Cell.HarqAttempts", {"1", "4"}, NOT_ON_NR},
    {"Cell.BlockErrors", {"", "", "'Sionna'", "'NormalApproximation'"}, NOT_ON_NR},
    {"Cell.Headers", {"", "", "false"}, NOT_ON_NR},
    {"Cell.ControlChannelElements", {"", "", "0"}, NOT_ON_NR},
    {"Cell.RlcAttempts", {"", "2"}, NOT_ON_NR},
    {"Cell.HandoverInterruption", {"", "0"}, NOT_ON_NR},
    {"Cell.RbgScheduling", {"", "true"}, NOT_ON_NR},
    {"Cell.ChannelAwareSharing",
     {"", "true"},
     NOT_ON_NR,
     {With("Cell.RbgScheduling"),
      With("Radio.Fading", "true"),
      std::not_fn(With("Radio.DelayProfile", "'Flat'"))}},
    {"Cell.MiniSlotSymbols", {"", "", "", "2", "7"}, NOT_ON_NR},
    {"Cell.Preemption", {"", "true"}, NOT_ON_NR, {With("Cell.MiniSlotSymbols")}},
    {"Cell.AccessPreambles", {"1", ""}, NOT_ON_NR | CONTENDED},
    {"Cell.AccessAttempts", {"1", ""}, NOT_ON_NR | CONTENDED},
};

inline const std::vector<RandomKey> SLICE_KEYS{
    {"Service", {"'eMBB'", "'URLLC'", "'mMTC'"}},
    {"MinRb", {"0", "2"}},
    {"Start", {"", "'105ms'"}, BY_FRAME | ONCE},
    {"Stop", {"", "", "'400ms'"}, BY_FRAME | ONCE},
    {"Churn", {"", "", CHURN}, BY_FRAME},
    {"UplinkAccess", {"'SchedulingRequest'"}, ONLY_ON_NR},
    {"Scheduler",
     {"'RoundRobin'",
      "'ProportionalFair'",
      "'EarliestDeadline'",
      "'MaxRate'",
      "'WaterFilling'",
      "'Weighted'"},
     NOT_ON_NR},
    {"RlcMode", {"", "'Acknowledged'", "'Unacknowledged'"}, NOT_ON_NR},
    {"Repetitions", {"", "", "", "2"}, NOT_ON_NR},
    {"ConfiguredGrantRbs", {"", "2"}, NOT_ON_NR, {With("Service", "'URLLC'")}},
    {"SemiPersistentPeriod", {"", "", "", "'4ms'"}, NOT_ON_NR},
    {"FiveQi", {"", "", "", "82"}, NOT_ON_NR},
    {"Aqm", {"", "", "{ Type = 'CoDel', Interval = '20ms' }"}, NOT_ON_NR},
    {"QueueLimit", {"4000", "30000", ""}},
    {"DiscardTime", {"0", "'7ms'", "'50ms'"}},
    {"MaxRatio", {"50", "", ""}, 0, {SLICED}},
    {"DedicatedRatio", {"", "15"}, 0, {SLICED}},
    {"Demand", {"", "1", "{ Type = 'Poisson', Mean = 3 }"}},
    {"DemandPeriod", {"", "'25ms'"}},
    {"Traffic.Direction", {"'Both'"}},
    {"Traffic.Arrivals", {"'Poisson'", "'Gaussian'", "'Periodic'"}},
    {"Traffic.RandomStart", {"", "", "false"}},
    {"Traffic.PacketSize", {"20", "1400", "1400", "3000"}},
    // The shortest overloads most slices.
    {"Traffic.Interval", {"'1ms'", "'5ms'", "'50ms'"}},
    {"Ues.Count", {"1", "3"}},
    {"Ues.Radius", {"150", "400", "900"}},
    {"Ues.Speed", {"0", "3", "300"}, NOT_ON_NR},
    {"Ues.IndoorShare",
     {"", "", "0.5"},
     NOT_ON_NR,
     {std::not_fn(With("Radio.PathLoss", "'FreeSpace'"))}},
    {"Ues.Churn", {"", "", CHURN}},
};

/// What the last of several slices may carry in place of the Traffic above: the first one drawn.
inline const std::vector<RandomKey> APPLICATIONS{
    {"Traffic",
     {"",
      "",
      "",
      "",
      "",
      "",
      "{ Type = 'Ftp1', Size = 20000, Window = 10000, Interval = '50ms' }",
      "{ Type = 'Ftp3', Size = 20000, Window = 10000 }",
      "{ Type = 'FullBuffer', Window = 10000, Direction = 'Uplink' }",
      "{ Type = 'AdaptiveVideo', SegmentDuration = '100ms', Window = 10000 }"},
     NOT_ON_NR | ONCE | CLOSED_LOOP},
    {"Traffic",
     {"",
      "",
      "",
      "",
      "{ Type = 'Xr', DataRate = '2Mbps' }",
      "[{ Type = 'CloudGaming', DataRate = '2Mbps' }, { Type = 'XrPose' }]",
      "{ Type = 'Voip', Direction = 'Both' }",
      "{ Type = 'Session', Source = 'Voip', Interval = '50ms', Duration = 0.1 }"},
     NOT_ON_NR}};

/**
 * A valid scenario with random features, whose seed is also the RngRun while it lives. A key's
 * value follows from the seed and its name, so a new key leaves the others as they were. A failure
 * prints the text, which slicing-sim runs. SLICING_CASES in the environment multiplies the cases.
 */
class RandomScenario
{
  public:
    /// \param without the traits of the keys to leave out
    explicit RandomScenario(uint32_t seed, unsigned without = 0)
        : m_seed(seed),
          m_without(without & NOT_ON_NR ? without : without | ONLY_ON_NR)
    {
        RngSeedManager::SetRun(seed);
        m_cell = Draw(CELL_KEYS, "", {});
        m_slices.resize(1 + Pick("slices", 4));
        for (std::size_t i = 0; i < m_slices.size(); ++i)
        {
            m_slices[i] = Draw(SLICE_KEYS, std::to_string(i), m_cell);
            // A slice that comes late may ask for more than is left, and be refused.
            if (m_slices[i].count("Start") > 0 && i >= 2)
            {
                m_slices[i]["MinRb"] = "9";
            }
        }
        for (std::size_t i = 0; m_slices.size() > 1 && i < APPLICATIONS.size(); ++i)
        {
            m_slices.back().merge(Draw({APPLICATIONS[i]}, std::to_string(i), {}));
        }
    }

    ~RandomScenario()
    {
        RngSeedManager::SetRun(1);
    }

    /// Sets a key of CELL_KEYS's kind, such as Cell.Bler; an empty value takes it out.
    RandomScenario& Set(const std::string& key, const std::string& value)
    {
        m_cell[key] = value;
        return *this;
    }

    /// Sets a key of all slices, or of the first so many.
    RandomScenario& SetSlices(const std::string& key, const std::string& value, size_t count = 99)
    {
        for (std::size_t i = 0; i < std::min(count, m_slices.size()); ++i)
        {
            m_slices[i][key] = value;
        }
        return *this;
    }

    /// \return TOML for a run of this length, or of one frame if that is longer
    std::string Write(Time span) const
    {
        Values cell = m_cell;
        std::string& frame = cell["Cell.FrameDuration"];
        // A frame is a whole number of slots.
        frame = frame.empty()                                          ? "'10ms'"
                : frame == "'0.5ms'" && cell["Cell.Numerology"] == "0" ? "'1ms'"
                                                                       : frame;
        const Time duration(frame.substr(1, frame.size() - 2));
        cell["Run.Frames"] = std::to_string(std::max<int64_t>(1, Div(span, duration)));
        std::string text = "# --RngRun=" + std::to_string(m_seed) + "\n" + Join(cell, "\n");
        text += "Slice = [\n";
        for (std::size_t i = 0; i < m_slices.size(); ++i)
        {
            text += "{ " + Join(m_slices[i], ", ") + "Name = 's" + std::to_string(i) + "' },\n";
        }
        return text + "]\n";
    }

  private:
    uint32_t Pick(const std::string& name, std::size_t count) const
    {
        boost::crc_32_type hash;
        hash.process_bytes(name.data(), name.size());
        return Random(uint64_t{m_seed} << 32 | hash.checksum()).Below(count);
    }

    Values Draw(const std::vector<RandomKey>& keys, const std::string& owner, Values earlier) const
    {
        Values values;
        for (const auto& key : keys)
        {
            const auto& value = key.values[Pick(owner + key.name, key.values.size())];
            auto holds = [&earlier](const Condition& need) { return need(earlier); };
            if ((key.traits & m_without) == 0 && !value.empty() &&
                std::all_of(key.needs.begin(), key.needs.end(), holds))
            {
                values[key.name] = earlier[key.name] = value;
            }
        }
        return values;
    }

    static std::string Join(const Values& values, const char* separator)
    {
        std::ostringstream text;
        for (const auto& [key, value] : values)
        {
            const bool replaced = key.rfind("Traffic.", 0) == 0 && values.count("Traffic") > 0;
            if (!value.empty() && !replaced)
            {
                text << key << " = " << value << separator;
            }
        }
        return text.str();
    }

    uint32_t m_seed;
    unsigned m_without;
    Values m_cell;
    std::vector<Values> m_slices;
};

} // namespace ns3::slicing

#endif // RANDOM_SCENARIO_H
