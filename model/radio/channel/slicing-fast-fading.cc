// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-fast-fading.h"

#include "ns3/assert.h"
#include "ns3/slicing-vectorised.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

FastFading::FastFading(Random random, uint32_t antennas, double doppler, double k)
    : m_antennas(antennas)
{
    for (uint32_t antenna = 0; antenna < antennas; ++antenna)
    {
        m_flat.emplace_back(Random(random.state, antenna), doppler, k);
    }
}

FastFading::FastFading(Random random,
                       uint32_t antennas,
                       double doppler,
                       std::shared_ptr<const FadingTable> table)
    : m_table(std::move(table)),
      // Far enough from 0 for the reports that date from before the run.
      m_rowAtZero(0x1p32 + random.Uniform() * FadingTable::ROWS),
      m_antennas(antennas),
      m_seed(random())
{
    SetDoppler(doppler, 0);
}

void
FastFading::SetDoppler(double doppler, Nanos time)
{
    for (auto& antenna : m_flat)
    {
        antenna.SetDoppler(doppler, time);
    }
    const double pace = doppler * 1e-9 * FadingTable::ROWS_PER_PERIOD;
    m_rowAtZero += (std::exchange(m_rowsPerNano, pace) - pace) * static_cast<double>(time);
}

void
FastFading::SetTable(std::shared_ptr<const FadingTable> table)
{
    m_table = std::move(table);
}

inline uint64_t
FastFading::GetRow(Nanos time) const
{
    return static_cast<uint64_t>(
        static_cast<int64_t>(m_rowsPerNano * static_cast<double>(time) + m_rowAtZero));
}

inline uint64_t
FastFading::Seek(Nanos time)
{
    const uint64_t row = GetRow(time);
    // The antennas take new places with each lap of the table, so that their sum never repeats.
    if (const uint64_t lap = row >> FadingTable::ROW_BITS; lap != m_lap)
    {
        m_lap = lap;
        Random random(m_seed, lap);
        for (auto& offset : m_offsets)
        {
            offset = static_cast<uint16_t>(random.Below(FadingTable::ROWS));
        }
    }
    return row;
}

double
FastFading::GetGain(Nanos time)
{
    double gain = 0;
    if (!m_table)
    {
        for (const auto& antenna : m_flat)
        {
            gain += antenna.GetGain(time);
        }
        return gain;
    }
    const uint64_t row = Seek(time);
    for (uint32_t antenna = 0; antenna < m_antennas; ++antenna)
    {
        gain += m_table->GetRow(row + m_offsets[antenna])[m_table->GetSubbands()];
    }
    return gain;
}

void
FastFading::GetGains(Nanos time, float* gains, uint32_t count)
{
    if (!m_table)
    {
        std::fill_n(gains, count, static_cast<float>(GetGain(time)));
        return;
    }
    NS_ASSERT(count == m_table->GetSubbands());
    const uint64_t row = Seek(time);
    auto read = [&](uint32_t antenna) { return m_table->GetRow(row + m_offsets[antenna]); };
    if (m_antennas == 1)
    {
        std::copy_n(read(0), count, gains);
    }
    for (uint32_t antenna = 1; antenna < m_antennas; ++antenna)
    {
        const float* sum = antenna == 1 ? read(0) : gains;
        std::transform(sum, sum + count, read(antenna), gains, std::plus<>());
    }
}

void
FastFading::Prefetch(Nanos time) const
{
    for (uint32_t antenna = 0; m_table && antenna < m_antennas; ++antenna)
    {
        const float* gains = m_table->GetRow(GetRow(time) + m_offsets[antenna]);
        __builtin_prefetch(gains);
        __builtin_prefetch(gains + m_table->GetSubbands() / 2);
        __builtin_prefetch(gains + m_table->GetSubbands() - 1);
    }
}

} // namespace ns3::slicing
