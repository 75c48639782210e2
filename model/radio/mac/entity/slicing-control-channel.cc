// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-control-channel.h"

#include "ns3/slicing-random.h"

#include <cmath>

namespace ns3::slicing
{

namespace
{

/// More than the grants of a slot can take.
constexpr uint32_t UNLIMITED_CCES = 1U << 30;

} // namespace

ControlChannel::ControlChannel(uint32_t cces)
    : m_size(cces > 0 ? cces : UNLIMITED_CCES),
      m_spare(m_size)
{
    // A grant has about 40 bits and a CRC of 24, and a CCE 54 resource elements of QPSK. It is sent
    // so that a code 2 dB from an ideal one misses one in a hundred.
    for (uint32_t step = 0; cces > 0 && step + 1 < m_thresholds.size(); ++step)
    {
        m_thresholds[step] =
            std::pow(10, 0.2) * SinrForErrorRate(0.01, Mcs{2, 512}, 64, 54 << step);
    }
}

uint32_t
ControlChannel::CountCces(const RadioParameters& parameters, const Carrier& carrier)
{
    // A CCE is six RBs of one symbol, and the region is a multiple of six RBs wide.
    return parameters.controlChannelElements >= 0
               ? static_cast<uint32_t>(parameters.controlChannelElements)
               : std::max(1U, carrier.Rbs(DOWNLINK) / 6) * parameters.controlSymbols;
}

void
ControlChannel::Ration(int64_t slot)
{
    double rbs = 0;
    for (const ControlShare* share : m_shares)
    {
        rbs += share->m_wanted > 0 ? share->m_rbs : 0;
    }
    // Where the shares do not all fit, no slice is always the last.
    const auto count = static_cast<uint32_t>(m_shares.size());
    std::rotate(m_shares.begin(),
                m_shares.begin() + Random(slot, count).Below(count),
                m_shares.end());

    // A slice whose next grant is larger than its share saves up for it.
    m_spare = m_size;
    for (ControlShare* share : m_shares)
    {
        share->m_saved = share->m_refused > 0 ? share->m_saved + m_size * share->m_rbs / rbs : 0;
        const bool due = share->m_saved >= share->m_refused && share->m_refused <= m_spare;
        share->m_own = due ? share->m_refused : 0;
        share->m_saved -= share->m_own;
        m_spare -= share->m_own;
    }
    for (ControlShare* share : m_shares)
    {
        const auto owed = std::max(1U, static_cast<uint32_t>(m_size * share->m_rbs / rbs));
        const uint32_t own =
            std::max(share->m_own, std::min({owed, share->m_wanted, share->m_own + m_spare}));
        m_spare -= own - share->m_own;
        share->m_own = own;
    }
}

} // namespace ns3::slicing
