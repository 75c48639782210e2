// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-carrier.h"

#include "ns3/slicing-error.h"

#include <sstream>

namespace ns3::slicing
{

namespace
{

constexpr uint32_t SYMBOLS = 14;

/// \return the symbols that each slot of the period gives to each direction
PerDirection<std::vector<uint32_t>>
ParsePattern(const RadioParameters& parameters)
{
    if (parameters.pattern == "FDD")
    {
        return {{{SYMBOLS}, {SYMBOLS}}};
    }
    if (parameters.pattern.empty() ||
        parameters.pattern.find_first_not_of("DSU") != std::string::npos)
    {
        Fail("Pattern '",
             parameters.pattern,
             "' is neither FDD nor a row of the letters D, S and U");
    }
    if (parameters.uplinkResourceBlocks > 0)
    {
        Fail("UplinkResourceBlocks is for FDD: under TDD both directions use one band");
    }

    int down = -1;
    int guard = -1;
    int up = -1;
    char first = 0;
    char second = 0;
    std::istringstream special(parameters.specialSlot);
    special >> down >> first >> guard >> second >> up;
    if (special.fail() || !special.eof() || first != ':' || second != ':' ||
        std::min({down, guard, up}) < 0 || int64_t{down} + guard + up != SYMBOLS)
    {
        Fail("SpecialSlot '",
             parameters.specialSlot,
             "' is not downlink:guard:uplink with a sum of 14, such as 10:2:2");
    }

    PerDirection<std::vector<uint32_t>> symbols;
    for (char slot : parameters.pattern)
    {
        symbols[DOWNLINK].push_back(slot == 'S' ? down : (slot == 'D') * SYMBOLS);
        symbols[UPLINK].push_back(slot == 'S' ? up : (slot == 'U') * SYMBOLS);
    }
    return symbols;
}

} // namespace

SlotFormat::SlotFormat(const RadioParameters& parameters, uint32_t rbs, uint32_t symbols)
    : m_rbs(rbs),
      m_usesPerRb(DataElementsPerRb(symbols, parameters.dmrsElements) * parameters.layers)
{
    const uint32_t elements = m_usesPerRb / parameters.layers;
    for (auto mcs : GetMcsTable(parameters.mcsTable))
    {
        for (uint32_t n = 0; n <= rbs; ++n)
        {
            m_bytes.push_back(TransportBlockBits(mcs, n * elements, parameters.layers) / 8);
        }
        m_rbsPerByte.push_back(static_cast<float>(rbs) / static_cast<float>(m_bytes.back()));
    }
}

Carrier::Carrier(const RadioParameters& parameters, uint32_t resourceBlocks, double frequency)
    : m_numerology(parameters.numerology),
      m_slotLength(MILLISECOND >> parameters.numerology)
{
    m_rbs[DOWNLINK] = parameters.bandwidth > 0
                          ? ResourceBlocksOf(parameters.bandwidth, m_numerology, frequency)
                          : resourceBlocks;
    m_rbs[UPLINK] =
        parameters.uplinkResourceBlocks > 0 ? parameters.uplinkResourceBlocks : m_rbs[DOWNLINK];
    auto symbols = ParsePattern(parameters);
    for (auto direction : DIRECTIONS)
    {
        Lay(parameters, direction, symbols[direction]);
    }
}

void
Carrier::Lay(const RadioParameters& parameters,
             Direction direction,
             const std::vector<uint32_t>& symbols)
{
    const uint32_t rbs = m_rbs[direction];
    std::vector<const SlotFormat*> used;
    for (uint32_t all : symbols)
    {
        uint32_t data = all - std::min(all, parameters.controlSymbols);
        const SlotFormat* format = nullptr;
        if (DataElementsPerRb(data, parameters.dmrsElements) > 0)
        {
            format = &m_formats.try_emplace({rbs, data}, parameters, rbs, data).first->second;
            used.push_back(format);
        }
        m_period[direction].push_back(format);
    }
    if (used.empty())
    {
        Fail("Pattern '",
             parameters.pattern,
             "', ControlSymbols and DmrsElements leave no room for ",
             direction == UPLINK ? "uplink" : "downlink",
             " data");
    }

    m_full[direction] = *std::max_element(used.begin(), used.end(), [](auto a, auto b) {
        return a->UsesPerRb() < b->UsesPerRb();
    });
    m_slotShare[direction] = static_cast<double>(used.size()) / static_cast<double>(symbols.size());
    for (uint32_t mcs = 0; mcs < GetMcsTable(parameters.mcsTable).size(); ++mcs)
    {
        double bytes = 0;
        for (const auto* format : used)
        {
            bytes += format->Bytes(mcs, rbs);
        }
        m_bytesPerRb[direction].push_back(bytes / static_cast<double>(used.size() * rbs));
    }
}

int64_t
Carrier::CountSlots(Direction direction, int64_t first, int64_t end) const
{
    if (m_slotShare[direction] == 1)
    {
        return end - first;
    }
    int64_t count = 0;
    for (int64_t slot = first; slot < end; ++slot)
    {
        count += Format(direction, slot) != nullptr;
    }
    return count;
}

} // namespace ns3::slicing
