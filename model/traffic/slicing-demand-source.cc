// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-demand-source.h"

#include "ns3/slicing-error.h"

#include <cmath>
#include <deque>
#include <optional>

namespace ns3::slicing
{

/// What the sources of one Spread have in common.
struct DemandSource::Draws
{
    struct Entry
    {
        uint64_t step;
        double rbs;
        uint32_t takers; //!< the sources that have yet to take it
    };

    /// \return the step with the given number among those with a demand, if there is one
    std::optional<Entry> Take(uint64_t number)
    {
        while (number == forgotten + kept.size())
        {
            if (silence == MAX_SILENCE)
            {
                return std::nullopt;
            }
            const double rbs = law->DrawWhole(steps);
            silence = rbs > 0 ? 0 : silence + 1;
            if (rbs > 0)
            {
                const Nanos time = static_cast<Nanos>(steps) * static_cast<Nanos>(period);
                kept.push_back({steps, load ? rbs * load->GetStep(time).factor : rbs, sources});
            }
            ++steps;
        }
        Entry& entry = kept[number - forgotten];
        const Entry taken = entry;
        if (--entry.takers == 0)
        {
            kept.pop_front();
            ++forgotten;
        }
        return taken;
    }

    Ptr<Law> law;
    Ptr<const LoadSchedule> load;
    double period{};
    uint32_t bursts{};   //!< in a period
    double bytesPerRb{}; //!< for one source, in one burst
    uint32_t sources{};
    uint32_t packetSize{};

    std::deque<Entry> kept;
    uint64_t forgotten{0};
    uint64_t steps{0};
    uint32_t silence{0};
};

TypeId
DemandSource::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::DemandSource").SetParent<MessageSource>().SetGroupName("Slicing");
    return tid;
}

std::vector<Ptr<DemandSource>>
DemandSource::Spread(Ptr<Law> demand,
                     Time period,
                     double bytesPerRb,
                     uint32_t ues,
                     uint32_t packetSize)
{
    if (!demand || !period.IsStrictlyPositive() || !(bytesPerRb > 0) || ues == 0 ||
        packetSize == 0 || packetSize > MAX_PAYLOAD)
    {
        Fail(
            "to become packets, a Demand needs a law, a UE, a period and bytes per RB above 0, and "
            "a packet size from 1 to ",
            MAX_PAYLOAD);
    }
    demand->SetStepDuration(period);
    auto draws = std::make_shared<Draws>();
    draws->law = demand;
    draws->period = static_cast<double>(period.GetNanoSeconds());
    draws->bursts = static_cast<uint32_t>((period.GetNanoSeconds() - 1) / MAX_BURST_GAP + 1);
    draws->bytesPerRb = bytesPerRb / draws->bursts / ues;
    draws->sources = ues;
    draws->packetSize = packetSize;

    std::vector<Ptr<DemandSource>> sources(ues);
    for (auto& source : sources)
    {
        source = CreateObject<DemandSource>();
        source->m_draws = draws;
    }
    sources.front()->m_first = true;
    return sources;
}

void
DemandSource::SetLoad(Ptr<const LoadSchedule> load)
{
    m_draws->load = load;
}

void
DemandSource::Validate()
{
    m_draws->law->ValidateRange(Law::AMOUNT);
}

Direction
DemandSource::GetDirection() const
{
    return DOWNLINK;
}

int64_t
DemandSource::AssignStreams(int64_t stream)
{
    return m_first ? m_draws->law->AssignStreams(stream) : 0;
}

void
DemandSource::Begin()
{
    Validate();
    if (m_draws->law->IsZero())
    {
        m_draws->silence = MAX_SILENCE;
    }
}

MessageSource::Message
DemandSource::NextMessage()
{
    if (m_burstsLeft == 0)
    {
        const auto draw = m_draws->Take(m_taken++);
        if (!draw)
        {
            return END;
        }
        m_step = draw->step;
        m_rbs = draw->rbs;
        m_burstsLeft = m_draws->bursts;
    }
    const double time = static_cast<double>(m_step + 1) * m_draws->period -
                        m_burstsLeft-- * m_draws->period / m_draws->bursts;
    const uint32_t size = m_draws->packetSize;
    m_carry += m_rbs * m_draws->bytesPerRb;
    const double full = std::floor(m_carry / (size + HEADER_BYTES));
    m_carry -= full * (size + HEADER_BYTES);
    double payload = full * size;
    if (m_carry >= HEADER_BYTES + 1)
    {
        payload += std::floor(m_carry) - HEADER_BYTES;
        m_carry -= std::floor(m_carry);
    }
    return {time, payload, size};
}

} // namespace ns3::slicing
