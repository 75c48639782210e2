// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-link.h"

#include "ns3/slicing-block-error.h"

#include <cmath>

namespace ns3::slicing
{

namespace
{

constexpr double NEGLIGIBLE = 1e-13;

/// \return the SINR that meets the target for small and large blocks alike
double
WorstSinr(double target, Mcs mcs, uint32_t index, const SlotFormat& format, uint32_t rbs)
{
    double worst = 0;
    // The smallest blocks are mostly the worst, which spares the search for the others.
    for (int halvings = std::ilogb(rbs); halvings >= 0; --halvings)
    {
        const uint32_t size = rbs >> halvings;
        const double bits = 8.0 * format.Bytes(index, size);
        const double uses = 1.0 * size * format.UsesPerRb();
        if (worst == 0 || BlockErrorRate(worst, mcs, bits, uses) > target)
        {
            worst = std::max(worst, SinrForErrorRate(target, mcs, bits, uses));
        }
    }
    return worst;
}

} // namespace

LinkModel::LinkModel(const RadioParameters& parameters,
                     const Carrier& carrier,
                     Direction direction,
                     double target)
    : m_direction(direction),
      m_table(&GetMcsTable(parameters.mcsTable)),
      m_fixedMcs(parameters.mcs),
      m_fixedBler(parameters.bler),
      m_gap(std::pow(10, parameters.sinrGap / 10)),
      m_reportPeriod(carrier.Slots(parameters.cqiPeriod) * carrier.SlotLength()),
      m_reportDelay(parameters.cqiDelay.GetNanoSeconds())
{
    // A fixed error rate says nothing about the MCS, so the loop has nothing to act on.
    const double step = parameters.outerLoopStep;
    m_outerLoop = parameters.bler < 0 && parameters.mcs < 0 && step > 0;
    m_onFailure = std::pow(10, -step / 10);
    m_onSuccess = std::pow(10, step / 10 * target / (1 - target));

    const auto& format = carrier.FullFormat(direction);
    for (uint32_t index = 0; index < m_table->size(); ++index)
    {
        auto sinrFor = [&](double rate) {
            return m_gap *
                   WorstSinr(rate, (*m_table)[index], index, format, carrier.Rbs(direction));
        };
        m_thresholds.push_back(std::max(sinrFor(target), index > 0 ? m_thresholds.back() : 0));
        // The factor covers the sizes and slot formats that were not tried.
        m_safe.push_back(2 * sinrFor(NEGLIGIBLE));
    }
}

double
LinkModel::ComputeErrorRate(double sinr, uint32_t mcs, uint32_t bytes, uint32_t uses) const
{
    return BlockErrorRate(sinr / m_gap, (*m_table)[mcs], 8.0 * bytes, uses);
}

void
Link::Report(const LinkModel& model, UeChannel& channel, Nanos now)
{
    if (model.m_fixedMcs >= 0)
    {
        m_mcs = static_cast<uint32_t>(model.m_fixedMcs);
        m_nextReport = INT64_MAX;
        return;
    }
    const Nanos received = now - now % model.m_reportPeriod;
    m_nextReport = received + model.m_reportPeriod;
    m_reported = channel.GetSinr(model.m_direction, received - model.m_reportDelay);
    Choose(model);
}

void
Link::Choose(const LinkModel& model)
{
    const double sinr = m_correction * m_reported;
    const auto& thresholds = model.m_thresholds;
    while (m_mcs + 1 < thresholds.size() && sinr >= thresholds[m_mcs + 1])
    {
        ++m_mcs;
    }
    while (m_mcs > 0 && sinr < thresholds[m_mcs])
    {
        --m_mcs;
    }
}

} // namespace ns3::slicing
