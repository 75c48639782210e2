// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-random-cell.h"

#include "slicing-random-slice.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace ns3::slicing
{

namespace
{

struct RandomCarrier
{
    int64_t numerology;
    int64_t rbs; //!< those of a bandwidth of TS 38.101-1
};

struct RandomDuplex
{
    const char* pattern;
    PerDirection<int64_t> percent; //!< of the slots' capacity
};

struct RandomTerrain
{
    const char* pathLoss;
    int64_t height;
    int64_t radius;
    PerDirection<int64_t> percent; //!< of the top MCS's bytes, what an RB typically carries
};

/// A cell that is dearer to simulate than this many packets is drawn again.
constexpr int64_t MOST_RANDOM_WORK = 2'500'000;

std::string
DrawReward(const Draws& draws)
{
    const int64_t form = draws.Between("reward", 0, 99);
    if (form < 55)
    {
        return draws.Chance("default prices", 50)
                   ? R"({ Type = "Sla" })"
                   : fmt::format(R"({{ Type = "Sla", DownlinkPrice = {}, UplinkPrice = {}, )"
                                 "ProcessingPrice = {} }}",
                                 draws.Pick("downlink price", {"0.1", "0.25", "0.5", "1", "2"}),
                                 draws.Pick("uplink price", {"0.05", "0.25", "0.5", "1"}),
                                 draws.Pick("processing price", {"0", "0.1", "0.1", "0.5"}));
    }
    return fmt::format(R"({{ Type = "{}" }})",
                       form < 78   ? "Sigmoid"
                       : form < 90 ? "Quadratic"
                                   : "Fairness");
}

/// One random cell. What is drawn from `fixed` stays when the cell is drawn again.
class RandomCell
{
  public:
    RandomCell(const Draws& fixed, const Draws& draws)
        : m_fixed(fixed),
          m_draws(draws),
          m_frame(fixed.Pick("frame", {1,  2,  5,  10, 10, 10,  10,  10,  10,  10,
                                       10, 10, 10, 20, 50, 100, 100, 250, 500, 1000})),
          m_frames(std::max<int64_t>(std::clamp<int64_t>(2000 * m_frame, 10'000, 60'000) / m_frame,
                                     100)),
          m_cells(fixed.Chance("neighbours", 4) ? fixed.Between("cells", 2, 3) : 1),
          m_carrier(draws.Pick<RandomCarrier>("carrier",
                                              {{0, 25},
                                               {0, 52},
                                               {0, 52},
                                               {0, 79},
                                               {0, 106},
                                               {0, 106},
                                               {0, 216},
                                               {1, 24},
                                               {1, 51},
                                               {1, 51},
                                               {1, 51},
                                               {1, 106},
                                               {1, 133},
                                               {1, 162},
                                               {1, 273},
                                               {1, 273},
                                               {2, 24},
                                               {2, 65}})),
          m_duplex(m_carrier.numerology > 0 && draws.Chance("TDD", 55)
                       ? draws.Pick<RandomDuplex>("pattern",
                                                  {{"DDDSU", {73, 20}},
                                                   {"DDDSU", {73, 20}},
                                                   {"DDSUU", {53, 40}},
                                                   {"DDDDDDDSUU", {76, 20}}})
                       : RandomDuplex{"FDD", {100, 100}}),
          m_terrain(fixed.Pick<RandomTerrain>("terrain",
                                              {{"FreeSpace", 25, 400, {98, 90}},
                                               {"UMa", 25, 220, {88, 70}},
                                               {"UMa", 25, 220, {88, 70}},
                                               {"UMi", 10, 130, {88, 70}},
                                               {"RMa", 35, 500, {92, 75}}})),
          m_table(draws.Chance("256QAM", 20) ? 2 : 1),
          m_bottleneck(fixed.Chance("scarce processing", 14) || fixed.Chance("scarce backhaul", 10)
                           ? fixed.Between("bottleneck", 50, 85)
                           : 100)
    {
        RandomSite site;
        site.milliseconds = m_frames * m_frame;
        site.rbRate = GetTopRate(DOWNLINK) / m_carrier.rbs;
        site.radius = m_terrain.radius;
        site.moves = fixed.Chance("moves", 55);
        site.hasVisitors = fixed.Chance("visitors", 30);
        site.hasPrices = fixed.Chance("prices", 20);
        const int64_t slices = draws.Chance("many slices", 22)
                                   ? draws.Between("many", 7, 16)
                                   : draws.Pick("few", {2, 2, 3, 3, 3, 3, 4, 4, 5, 6});
        for (int64_t index = 0; index < slices; ++index)
        {
            m_slices.emplace_back(draws.Part(index), index, site);
        }
        const int64_t load =
            fixed.Pick("load", {16, 25, 34, 42, 48, 54, 59, 64, 70, 78, 86, 96, 110, 130}) +
            fixed.Between("more load", 0, 5);
        DivideLoad(DOWNLINK, load);
        DivideLoad(UPLINK, load * draws.Between("uplink load", 40, 100) / 100);
    }

    /// \return whether the slices' minimums leave room, and a run is quick
    bool IsFit() const
    {
        const auto slices = static_cast<int64_t>(m_slices.size());
        const int64_t slots = 1000 << m_carrier.numerology;
        int64_t work = 0; // in a second
        for (const auto& slice : m_slices)
        {
            // A slot in which a slice is served costs about as much as four packets.
            const int64_t packets = slice.CountPackets();
            work += (packets + 4 * std::min(packets, slots) + 2000 / m_frame) * slice.GetPresence();
        }
        return 4 * slices <= m_carrier.rbs &&
               m_cells * work / 100 * m_frames * m_frame / 1000 <= MOST_RANDOM_WORK;
    }

    std::string Describe() const
    {
        std::string text = fmt::format(
            "[Run]\nDescription = \"{} slices on {} RBs\"\nModel = \"slot\"\nFrames = {}\n{}"
            "\n[Layout]\nCells = {}\nHeight = {}\n",
            m_slices.size(),
            m_carrier.rbs,
            m_frames,
            m_cells > 1 ? "SharedAgent = true\n" : "",
            m_cells,
            m_terrain.height);
        if (m_cells > 1)
        {
            text += fmt::format("InterSiteDistance = {}\n", 4 * m_terrain.radius);
        }
        text += fmt::format("\n[Radio]\nPathLoss = \"{}\"\nShadowing = {}\nFading = {}\n",
                            m_terrain.pathLoss,
                            m_fixed.Chance("shadowing", 75),
                            m_fixed.Chance("fading", 60));
        text += DescribeCell() + DescribeController();
        for (const auto& slice : m_slices)
        {
            text += slice.Describe();
        }
        return text;
    }

  private:
    /// \return the bit/s of the whole band at the top MCS
    int64_t GetTopRate(Direction direction) const
    {
        const int64_t bitsPerRb = m_table == 2 ? 960 : 720;
        return m_carrier.rbs * bitsPerRb * (1000 << m_carrier.numerology) *
               m_duplex.percent[direction] / 100;
    }

    /// \return about the bit/s that the scarcest resource carries
    int64_t GetCapacity(Direction direction) const
    {
        const int64_t interference = m_cells > 1 ? 70 : 100;
        return GetTopRate(direction) * m_terrain.percent[direction] / 100 * interference / 100 *
               m_bottleneck / 100;
    }

    /// Gives the broadband slices what the others leave of a percentage of the capacity.
    void DivideLoad(Direction direction, int64_t percent)
    {
        const int64_t total = GetCapacity(direction) * percent / 100;
        int64_t left = total;
        int64_t weights = 0;
        for (const auto& slice : m_slices)
        {
            left -= slice.GetRate(direction) * slice.GetPresence() / 100;
            weights += slice.GetWeight(direction) * slice.GetPresence();
        }
        for (auto& slice : m_slices)
        {
            if (const int64_t weight = slice.GetWeight(direction); weight > 0)
            {
                slice.SetRate(std::max(left, total / 4) * weight * 100 / weights);
            }
        }
    }

    std::string DescribeCell() const
    {
        const bool wide = (m_carrier.rbs << m_carrier.numerology) > 150;
        std::string text = fmt::format(
            "\n[Cell]\nNumerology = {}\nResourceBlocks = {}\nPattern = \"{}\"\nMcsTable = {}\n"
            "TxPower = {}\nFrameDuration = \"{}ms\"\nSharing = \"{}\"\n",
            m_carrier.numerology,
            m_carrier.rbs,
            m_duplex.pattern,
            m_table,
            wide ? 49 : 43,
            m_frame,
            m_fixed.Chance("lends", 35) ? "Lending" : "Isolation");
        if (m_fixed.Chance("scarce processing", 14))
        {
            text += fmt::format("ProcessingCapacity = 0.{:02}\n", m_bottleneck * 55 / 100);
        }
        if (m_fixed.Chance("scarce backhaul", 10))
        {
            text += fmt::format("BackhaulRate = \"{}kbps\"\n", GetCapacity(DOWNLINK) / 1000);
        }
        if (m_fixed.Chance("scarce buffer", 10))
        {
            const int64_t milliseconds = m_fixed.Pick("buffer", {50, 100, 200, 400});
            text += fmt::format("BufferSize = {}\n", GetCapacity(DOWNLINK) * milliseconds / 8000);
        }
        return text;
    }

    std::string DescribeController() const
    {
        std::string text = "\n[Controller]\nReward = " + DrawReward(m_fixed) + "\n";
        if (m_fixed.Chance("control delay", 15))
        {
            text += fmt::format("ReportDelay = \"{}ms\"\nActionDelay = \"{}ms\"\n",
                                m_fixed.Pick("report delay", {0, 2, 5, 10, 20}),
                                m_fixed.Pick("action delay", {2, 5, 10, 20}));
        }
        return text;
    }

    Draws m_fixed;
    Draws m_draws;
    int64_t m_frame; //!< in ms
    int64_t m_frames;
    int64_t m_cells;
    RandomCarrier m_carrier;
    RandomDuplex m_duplex;
    RandomTerrain m_terrain;
    int64_t m_table;
    int64_t m_bottleneck; //!< the percentage of the radio's capacity that the rest can carry
    std::vector<RandomSlice> m_slices;
};

} // namespace

std::string
DescribeRandomCell(uint64_t number)
{
    const Draws fixed = Draws(0).Part(number);
    for (uint64_t attempt = 0;; ++attempt)
    {
        if (const RandomCell cell(fixed, fixed.Part(attempt)); cell.IsFit())
        {
            return fmt::format("# The scenario random-{}.\n\n", number) + cell.Describe();
        }
    }
}

} // namespace ns3::slicing
