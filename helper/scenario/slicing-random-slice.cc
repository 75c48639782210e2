// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-random-slice.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace ns3::slicing
{

namespace
{

std::string
WriteTenths(int64_t tenths)
{
    return fmt::format("{}.{}", tenths / 10, tenths % 10);
}

std::string
WriteRate(int64_t bitsPerSecond)
{
    return fmt::format("{}kbps", std::max<int64_t>(bitsPerSecond / 1000, 1));
}

const char*
WriteDirections(const PerDirection<bool>& sends)
{
    return !sends[UPLINK] ? "Downlink" : sends[DOWNLINK] ? "Both" : "Uplink";
}

} // namespace

RandomSlice::RandomSlice(const Draws& draws, int64_t index, const RandomSite& site)
    : m_draws(draws),
      m_index(index),
      m_site(site)
{
    using K = Kind;
    m_kind = index == 0 || draws.Chance("broadband", 52)
                 ? draws.Pick("kind",
                              {K::DEMAND,
                               K::DEMAND,
                               K::DEMAND,
                               K::DEMAND,
                               K::STREAM,
                               K::STREAM,
                               K::STREAM,
                               K::STREAM,
                               K::XR,
                               K::FILES,
                               K::VIDEO})
                 : draws.Pick("kind",
                              {K::CONTROL, K::CONTROL, K::CONTROL, K::METERS, K::METERS, K::VOICE});
    m_sends = {true, false};
    m_ues = draws.Pick("UEs", {1, 2, 2, 3, 4});
    if (m_kind == K::STREAM || m_kind == K::FILES)
    {
        const bool uplink = draws.Chance("uplink", index == 0 ? 10 : 40);
        m_sends = {!uplink, uplink};
    }
    else if (m_kind == K::CONTROL)
    {
        m_sends = draws.Pick<PerDirection<bool>>(
            "directions",
            {{true, false}, {true, false}, {false, true}, {true, true}});
        m_packetSize = draws.Pick("size", {32, 64, 125, 200, 500});
        m_interval = draws.Pick("interval", {2, 5, 10, 10, 20});
    }
    else if (m_kind == K::METERS)
    {
        const bool uplink = draws.Chance("uplink", 80);
        m_sends = {!uplink, uplink};
        m_ues = draws.Between("meters", 5, 30);
        m_packetSize = draws.Pick("size", {40, 100, 200, 1000});
        m_interval = draws.Pick("interval", {100, 200, 500, 1000, 2000});
    }
    else if (m_kind == K::VOICE)
    {
        // A packet every 20 ms for half of the time.
        m_sends = {true, true};
        m_ues = draws.Between("calls", 2, 8);
        m_packetSize = 44;
        m_interval = 40;
    }
    if (!IsBroadband())
    {
        constexpr int64_t HEADERS = 36;
        m_rate = m_ues * (m_packetSize + HEADERS) * 8000 / m_interval;
    }
}

bool
RandomSlice::IsBroadband() const
{
    return m_kind < Kind::CONTROL;
}

bool
RandomSlice::IsVisitor() const
{
    return m_site.hasVisitors && m_index > 0 && m_draws.Chance("visitor", 55);
}

int64_t
RandomSlice::GetWeight(Direction direction) const
{
    return IsBroadband() && m_sends[direction] ? m_draws.Pick("weight", {1, 2, 3, 5, 8}) : 0;
}

int64_t
RandomSlice::GetRate(Direction direction) const
{
    return m_sends[direction] ? m_rate : 0;
}

void
RandomSlice::SetRate(int64_t rate)
{
    // A UE's power limits what it can send, however wide the band.
    m_rate = m_sends[UPLINK] ? std::min<int64_t>(rate, m_ues * 8'000'000) : rate;
}

int64_t
RandomSlice::GetPresence() const
{
    return IsVisitor() ? m_draws.Between("presence", 35, 75) : 100;
}

int64_t
RandomSlice::CountPackets() const
{
    return (GetRate(DOWNLINK) + GetRate(UPLINK)) / 8 / m_packetSize;
}

std::string
RandomSlice::DescribeUes() const
{
    const int64_t radius = m_site.radius * m_draws.Between("radius", 60, 110) / 100;
    std::string text =
        fmt::format("Count = {}, Radius = {}", m_ues, m_sends[UPLINK] ? radius / 2 : radius);
    if (m_site.moves && m_kind != Kind::METERS && m_draws.Chance("moves", 75))
    {
        text += fmt::format(", Speed = {}", m_draws.Pick("speed", {1, 1, 3, 8, 15, 30}));
    }
    if (m_ues > 2 && m_draws.Chance("UEs churn", 12))
    {
        text += R"(, Churn = { MeanOn = "8s", MeanOff = "2s" })";
    }
    return "Ues = { " + text + " }\n";
}

std::string
RandomSlice::DescribePresence() const
{
    if (!IsVisitor())
    {
        return "";
    }
    const int64_t there = m_site.milliseconds * GetPresence() / 100;
    const int64_t away = m_site.milliseconds - there;
    if (m_draws.Chance("churn", 40))
    {
        return fmt::format("Churn = {{ MeanOn = \"{}ms\", MeanOff = \"{}ms\" }}\n",
                           there / 2,
                           away / 2);
    }
    const int64_t start = away * m_draws.Between("start", 0, 4) / 4;
    return fmt::format("Start = \"{}ms\"\nStop = \"{}ms\"\n", start, start + there);
}

/// \param bound in ms
/// \param fiveQi the 5QI that sometimes stands in for the bound, or 0
std::string
RandomSlice::DescribeSla(const char* service, int64_t bound, int fiveQi) const
{
    std::string text = fmt::format("Service = \"{}\"\n", service);
    if (fiveQi > 0 && m_draws.Chance("has 5QI", 20))
    {
        return text + fmt::format("FiveQi = {}\n", fiveQi);
    }
    text += fmt::format("DelayBound = \"{}ms\"\n", bound);
    if (m_draws.Chance("has percentile", 50))
    {
        text += fmt::format("DelayPercentile = {}\n",
                            m_draws.Pick("percentile", {"90", "95", "98", "99", "99.9"}));
    }
    if (m_draws.Chance("has loss", 50))
    {
        text += fmt::format("MaxLoss = {}\n",
                            m_draws.Pick("loss", {"0.0001", "0.001", "0.01", "0.02", "0.1"}));
    }
    if (m_draws.Chance("discards", 60))
    {
        text += fmt::format("DiscardTime = \"{}ms\"\n",
                            bound * m_draws.Pick("discard", {1, 2, 3, 3, 5}));
    }
    if (m_kind <= Kind::STREAM && m_draws.Chance("has rate", 25))
    {
        text += fmt::format("MinRate = \"{}\"\n",
                            WriteRate(m_rate * m_draws.Between("rate", 30, 100) / 100));
    }
    return text;
}

std::string
RandomSlice::DescribeDemand() const
{
    const int64_t mean = std::max<int64_t>(10 * m_rate / m_site.rbRate, 10); // in tenths of an RB
    auto law = [this](int64_t tenths) {
        const int64_t spread = tenths * m_draws.Between("spread", 10, 40) / 100;
        switch (m_draws.Between("law", 0, 3))
        {
        case 0:
            return fmt::format(R"({{ Type = "Gaussian", Mean = {}, StdDev = {} }})",
                               WriteTenths(tenths),
                               WriteTenths(spread + 1));
        case 1:
            return fmt::format(R"({{ Type = "Uniform", Min = {}, Max = {} }})",
                               WriteTenths(tenths - 2 * spread),
                               WriteTenths(tenths + 2 * spread + 1));
        default:
            return fmt::format(R"({{ Type = "Poisson", Mean = {} }})", WriteTenths(tenths));
        }
    };
    const int64_t steps = m_site.milliseconds / 10;
    std::string demand = law(mean);
    if (const int64_t shape = m_draws.Between("shape", 0, 9); shape < 4)
    {
        const int64_t on = m_draws.Pick("burst", {5, 10, 20, 40, 100});
        const int64_t pauses = m_draws.Between("pauses", 1, 4); // in lengths of a burst
        const int64_t quiet = mean * m_draws.Between("quiet", 10, 60) / 100;
        demand =
            fmt::format(R"({{ Type = "Bursty", On = {}, Off = {}, OnSteps = {}, OffSteps = {} }})",
                        law(mean + pauses * (mean - quiet)),
                        law(quiet),
                        on,
                        on * pauses);
    }
    else if (shape < 6)
    {
        const int64_t period = steps / m_draws.Between("days", 1, 3);
        demand =
            fmt::format(R"({{ Type = "Daily", Law = {}, Amplitude = {}, Period = {}, Peak = {} }})",
                        demand,
                        WriteTenths(m_draws.Between("amplitude", 3, 8)),
                        period,
                        m_draws.Between("peak", 0, period - 1));
    }
    else if (shape < 7)
    {
        demand =
            fmt::format(R"({{ Type = "Drifting", Law = {}, Min = {}, Max = {}, Period = {} }})",
                        demand,
                        WriteTenths(mean / 2),
                        WriteTenths(mean * 3 / 2),
                        steps / m_draws.Between("drifts", 3, 8));
    }
    const int64_t service = m_draws.Between("service", 0, 9);
    return (service < 7   ? DescribeSla("eMBB", m_draws.Pick("bound", {30, 50, 100, 100, 300}), 2)
            : service < 9 ? DescribeSla("URLLC", m_draws.Pick("bound", {10, 20, 20, 30}), 0)
                          : DescribeSla("mMTC", m_draws.Pick("bound", {300, 500, 1000}), 9)) +
           "Demand = " + demand + "\n";
}

std::string
RandomSlice::DescribeStream() const
{
    const int64_t bound = m_draws.Pick("bound", {20, 50, 100, 100, 100, 150, 300});
    std::string timing = fmt::format(R"(DataRate = "{}", Arrivals = "{}")",
                                     WriteRate(m_rate / m_ues),
                                     m_draws.Pick("arrivals", {"Periodic", "Poisson", "Poisson"}));
    if (m_draws.Chance("bursts", 25))
    {
        const int64_t interval = bound / m_draws.Pick("bursts in a bound", {1, 2, 4});
        timing = fmt::format(R"(Size = {}, Interval = "{}ms", Arrivals = "Poisson")",
                             std::max<int64_t>(m_rate / m_ues * interval / 8000, 100),
                             interval);
    }
    return DescribeSla("eMBB", bound, m_draws.Pick("5QI", {2, 4, 7, 9})) +
           fmt::format("Traffic = {{ Direction = \"{}\", {} }}\n",
                       WriteDirections(m_sends),
                       timing);
}

std::string
RandomSlice::DescribeXr() const
{
    const int64_t budget = m_draws.Pick("bound", {15, 20, 30, 30, 50});
    return DescribeSla("eMBB", budget, 0) +
           fmt::format(
               "Traffic = [{{ Type = \"{}\", DataRate = \"{}\", DelayBudget = \"{}ms\" }}{}]\n",
               m_draws.Pick("type", {"Xr", "CloudGaming"}),
               WriteRate(m_rate / m_ues),
               budget,
               m_draws.Chance("pose", 25)
                   ? fmt::format(R"(, {{ Type = "XrPose", DelayBudget = "{}ms" }})", budget)
                   : "") +
           (m_draws.Chance("QoE", 50) ? fmt::format("Qoe = {{ MinFramesOnTime = {} }}\n",
                                                    m_draws.Pick("on time", {95, 99}))
                                      : "");
}

std::string
RandomSlice::DescribeFiles() const
{
    const int64_t interval = m_draws.Pick("interval", {200, 300, 500}); // in the whole slice
    const bool ftp1 = m_draws.Chance("FTP 1", 30);
    return DescribeSla("eMBB", m_draws.Pick("bound", {500, 1000, 2000}), 0) +
           fmt::format("Traffic = {{ Type = \"{}\", Direction = \"{}\", Size = {}, Interval = "
                       "\"{}ms\" }}\n",
                       ftp1 ? "Ftp1" : "Ftp3",
                       WriteDirections(m_sends),
                       std::max<int64_t>(m_rate * interval / 8000, 1000),
                       ftp1 ? interval : interval * m_ues) +
           (!m_draws.Chance("QoE", 60) ? ""
            : m_draws.Chance("file rate", 60)
                ? fmt::format("Qoe = {{ MinFileRate = \"{}\" }}\n", WriteRate(m_rate / 3))
                : fmt::format("Qoe = {{ MaxFileTime = \"{}ms\" }}\n", 5 * interval));
}

std::string
RandomSlice::DescribeVideo() const
{
    const int64_t top = std::max<int64_t>(m_rate / m_ues, 80'000);
    return DescribeSla("eMBB", m_draws.Pick("bound", {500, 1000, 2000}), 0) +
           fmt::format("Traffic = {{ Type = \"AdaptiveVideo\", Bitrates = \"{},{},{}\", "
                       "SegmentDuration = \"1s\", MaxBuffer = \"4s\" }}\n",
                       WriteRate(top / 4),
                       WriteRate(top / 2),
                       WriteRate(top)) +
           (m_draws.Chance("QoE", 60) ? "Qoe = { MaxStallTime = 2 }\n" : "");
}

std::string
RandomSlice::DescribeMessages() const
{
    const bool control = m_kind == Kind::CONTROL;
    return (control ? DescribeSla("URLLC",
                                  m_draws.Pick("bound", {4, 6, 10, 10, 10, 20, 20}),
                                  m_draws.Pick("5QI", {82, 83, 84}))
                    : DescribeSla("mMTC", m_draws.Pick("bound", {100, 300, 300, 1000}), 9)) +
           fmt::format("Traffic = {{ Direction = \"{}\", PacketSize = {}, Interval = \"{}ms\", "
                       "Arrivals = \"{}\" }}\n",
                       WriteDirections(m_sends),
                       m_packetSize,
                       m_interval,
                       m_draws.Chance("periodic", control ? 60 : 30) ? "Periodic" : "Poisson");
}

std::string
RandomSlice::DescribeVoice() const
{
    return DescribeSla("eMBB", m_draws.Pick("bound", {50, 50, 100}), 1) +
           "Traffic = { Type = \"Voip\", Direction = \"Both\" }\n" +
           (m_draws.Chance("QoE", 50) ? "Qoe = { MinFramesOnTime = 98 }\n" : "");
}

std::string
RandomSlice::Describe() const
{
    // In the order of Kind.
    constexpr std::array<std::pair<const char*, std::string (RandomSlice::*)() const>, 8> KINDS{
        {{"demand", &RandomSlice::DescribeDemand},
         {"stream", &RandomSlice::DescribeStream},
         {"xr", &RandomSlice::DescribeXr},
         {"files", &RandomSlice::DescribeFiles},
         {"video", &RandomSlice::DescribeVideo},
         {"control", &RandomSlice::DescribeMessages},
         {"meters", &RandomSlice::DescribeMessages},
         {"voice", &RandomSlice::DescribeVoice}}};
    const auto& [kind, describe] = KINDS.at(static_cast<std::size_t>(m_kind));
    const std::string name = fmt::format("{}-{}", kind, m_index + 1);

    std::string text = "\n[[Slice]]\nName = \"" + name + "\"\n" + (this->*describe)() +
                       DescribeUes() + DescribePresence();
    if (m_draws.Chance("has minimum", 25))
    {
        text += "MinRb = 2\n";
    }
    if (m_draws.Chance("has scheduler", 15))
    {
        text += fmt::format("Scheduler = \"{}\"\n",
                            m_draws.Pick("scheduler", {"RoundRobin", "EarliestDeadline"}));
    }
    for (const char* price : {"FeePrice", "RbPenaltyPrice", "DelayPenaltyPrice"})
    {
        if (m_site.hasPrices && m_draws.Chance(std::string("has ") + price, 60))
        {
            text += fmt::format("{} = {}\n", price, m_draws.Pick(price, {"0.3", "0.5", "2", "3"}));
        }
    }
    if (m_kind <= Kind::STREAM && m_draws.Chance("changes", 15))
    {
        text += fmt::format("\n[[Change]]\nTime = \"{}ms\"\nSlice.{}.Load = {}\n",
                            m_site.milliseconds * m_draws.Between("change", 25, 75) / 100,
                            name,
                            m_draws.Pick("load", {"0.3", "0.5", "1.5", "2"}));
    }
    return text;
}

} // namespace ns3::slicing
