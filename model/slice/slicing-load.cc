// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-load.h"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace ns3::slicing
{

namespace
{

/// Looks a step up only when time has left the last one, or the schedule has changed.
class LoadCursor
{
  public:
    explicit LoadCursor(const LoadSchedule* schedule)
        : m_schedule(schedule)
    {
    }

    const LoadSchedule::Step& At(Nanos time) const
    {
        if (time < m_step.start || time >= m_step.end || m_revision != m_schedule->GetRevision())
        {
            m_step = m_schedule->GetStep(time);
            m_revision = m_schedule->GetRevision();
        }
        return m_step;
    }

    uint64_t GetRevision() const
    {
        return m_schedule->GetRevision();
    }

  private:
    const Ptr<const LoadSchedule> m_schedule;
    mutable LoadSchedule::Step m_step{0, 0, 1};
    mutable uint64_t m_revision{0};
};

class ScaledDemand : public Law
{
  public:
    ScaledDemand(Ptr<Law> demand, const LoadSchedule* schedule)
        : m_demand(demand),
          m_load(schedule)
    {
    }

    void Validate() override
    {
        m_demand->Validate();
    }

    void ValidateRange(const Range& range) override
    {
        m_demand->ValidateRange(range);
    }

    void SetStepDuration(Time duration) override
    {
        m_stepDuration = duration.GetNanoSeconds();
        m_demand->SetStepDuration(duration);
    }

    double Draw(uint64_t step) override
    {
        const double factor = GetFactor(step);
        return factor == 1 ? m_demand->Draw(step) : Times(m_demand->DrawWhole(step), factor);
    }

    bool IsZero() const override
    {
        return m_demand->IsZero();
    }

    std::vector<double> GetProbabilities(uint64_t step) const override
    {
        const auto unscaled = m_demand->GetProbabilities(step);
        std::vector<double> scaled;
        for (std::size_t rbs = 0; rbs < unscaled.size(); ++rbs)
        {
            scaled.resize(static_cast<std::size_t>(Times(rbs, GetFactor(step))) + 1);
            scaled.back() += unscaled[rbs];
        }
        return scaled;
    }

    uint64_t GetEpoch(uint64_t step) const override
    {
        std::size_t epoch = m_demand->GetEpoch(step);
        boost::hash_combine(epoch, GetFactor(step));
        boost::hash_combine(epoch, m_load.GetRevision());
        return epoch;
    }

    int64_t AssignStreams(int64_t stream) override
    {
        return m_demand->AssignStreams(stream);
    }

  private:
    /// Halves go to the even number, which keeps the mean.
    static double Times(double rbs, double factor)
    {
        return std::max(std::min(rbs, 1.0), std::nearbyint(rbs * factor));
    }

    double GetFactor(uint64_t step) const
    {
        return m_load.At(static_cast<Nanos>(step) * m_stepDuration).factor;
    }

    const Ptr<Law> m_demand;
    const LoadCursor m_load;
    Nanos m_stepDuration{0};
};

class ScaledSource : public Source
{
  public:
    ScaledSource(Ptr<Source> source, const LoadSchedule* schedule)
        : m_source(source),
          m_load(schedule)
    {
    }

    Arrival Next() override
    {
        Arrival arrival = m_held ? *std::exchange(m_held, std::nullopt) : m_source->Next();
        if (arrival.time == NEVER)
        {
            return arrival;
        }
        const auto& step = m_load.At(m_now);
        const Nanos gap = std::max<Nanos>(0, arrival.time - m_sourceTime);
        const Nanos wait = step.factor == 1 ? gap : Round(static_cast<double>(gap) / step.factor);
        // A slowed source looks at the factor about as often as it would have sent, so that a call
        // which raises the factor does not wait for a packet that is far off.
        const Nanos sleep =
            std::min(step.end - m_now, step.factor < 1 ? std::max(gap, LEAST_SLEEP) : NEVER);
        if (wait >= sleep)
        {
            m_sourceTime += Round(static_cast<double>(sleep) * step.factor);
            m_held = arrival;
            return {m_now += sleep, 0, Arrival::WAKE_UP};
        }
        m_sourceTime = arrival.time;
        arrival.time = m_now += wait;
        return arrival;
    }

    void NotifyDelivery(uint32_t id, Nanos delay) override
    {
        m_source->NotifyDelivery(id, delay);
    }

    void NotifyWithheld(uint32_t id) override
    {
        m_source->NotifyWithheld(id);
    }

    const QoeCounts* GetQoe() const override
    {
        return m_source->GetQoe();
    }

    Direction GetDirection() const override
    {
        return m_source->GetDirection();
    }

    int64_t AssignStreams(int64_t /* stream */) override
    {
        return 0;
    }

  private:
    static constexpr Nanos LEAST_SLEEP = 10'000'000;

    /// Spans of more than a century are cut short, so that they fit.
    static Nanos Round(double span)
    {
        return std::llround(std::min(span, 4e18));
    }

    const Ptr<Source> m_source;
    const LoadCursor m_load;
    Nanos m_now{0};        //!< of the last arrival that was handed on
    Nanos m_sourceTime{0}; //!< what the source's clock showed then
    std::optional<Arrival> m_held;
};

} // namespace

void
LoadSchedule::Set(Time from, double factor)
{
    m_factors[from.GetNanoSeconds()] = factor;
    Revise();
}

LoadSchedule::Step
LoadSchedule::GetStep(Nanos time) const
{
    const auto next = m_factors.upper_bound(time);
    const auto [start, factor] = *std::prev(next);
    return {start, next == m_factors.end() ? NEVER : next->first, factor};
}

Ptr<Law>
LoadSchedule::Scale(Ptr<Law> demand)
{
    return CreateObject<ScaledDemand>(demand, this);
}

Ptr<Source>
LoadSchedule::Scale(Ptr<Source> source)
{
    return CreateObject<ScaledSource>(source, this);
}

} // namespace ns3::slicing
