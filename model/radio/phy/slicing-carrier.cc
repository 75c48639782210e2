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

/// \return the symbols at which the mini-slots of a slot begin, and its end
std::vector<uint32_t>
ListBoundaries(uint32_t miniSlotSymbols)
{
    // They are counted from the end, so that any odd symbols are the control symbols.
    std::vector<uint32_t> boundaries{0};
    const uint32_t length = miniSlotSymbols > 0 ? miniSlotSymbols : SYMBOLS;
    for (uint32_t symbol = SYMBOLS % length + length; symbol <= SYMBOLS; symbol += length)
    {
        boundaries.push_back(symbol);
    }
    return boundaries;
}

} // namespace

SlotFormat::SlotFormat(const RadioParameters& parameters,
                       uint32_t rbs,
                       Symbols symbols,
                       uint32_t elements)
    : m_rbs(rbs),
      m_usesPerRb(elements * parameters.layers),
      m_symbols(symbols)
{
    for (auto mcs : GetMcsTable(parameters.mcsTable))
    {
        for (uint32_t n = 0; n <= rbs; ++n)
        {
            m_bytes.push_back(TransportBlockBits(mcs, n * elements, parameters.layers) / 8);
        }
        m_rbsPerByte.push_back((uint64_t{rbs} << 32) / m_bytes.back());
    }
}

Carrier::Carrier(const RadioParameters& parameters,
                 uint32_t resourceBlocks,
                 double frequency,
                 uint32_t miniSlotSymbols)
    : m_numerology(parameters.numerology),
      m_wholeLength(MILLISECOND >> parameters.numerology)
{
    m_rbs[DOWNLINK] = parameters.bandwidth > 0
                          ? ResourceBlocksOf(parameters.bandwidth, m_numerology, frequency)
                          : resourceBlocks;
    m_rbs[UPLINK] =
        parameters.uplinkResourceBlocks > 0 ? parameters.uplinkResourceBlocks : m_rbs[DOWNLINK];
    const auto boundaries = ListBoundaries(miniSlotSymbols);
    m_parts = static_cast<uint32_t>(boundaries.size()) - 1;
    for (uint32_t part = 0; part < m_parts; ++part)
    {
        m_offsets.push_back(m_wholeLength * boundaries[part] / SYMBOLS);
    }

    const auto pattern = ParsePattern(parameters);
    for (auto direction : DIRECTIONS)
    {
        m_rbgSize[direction] = parameters.GetRbgSize(m_rbs[direction]);
        for (uint32_t all : pattern[direction])
        {
            // In an S slot the downlink has the first symbols, and the uplink the last.
            const uint32_t data = all - std::min(all, parameters.controlSymbols);
            const uint32_t end = direction == DOWNLINK ? all : SYMBOLS;
            for (uint32_t part = 0; part < m_parts; ++part)
            {
                const uint32_t first = std::max(end - data, boundaries[part]);
                const uint32_t count = std::max(first, std::min(end, boundaries[part + 1])) - first;
                m_period[direction].push_back(
                    FindFormat(parameters,
                               m_rbs[direction],
                               {first, count, 1.0 * count / std::max(1U, data)}));
            }
        }
        Summarise(parameters, direction);
    }
}

int64_t
Carrier::MiniSlotFrom(Nanos time) const
{
    const auto part = std::lower_bound(m_offsets.begin(), m_offsets.end(), time % m_wholeLength);
    return time / m_wholeLength * m_parts + (part - m_offsets.begin());
}

const SlotFormat*
Carrier::FindFormat(const RadioParameters& parameters, uint32_t rbs, Symbols symbols)
{
    // In a mini-slot, data fill the other half of the symbol with the reference signals.
    const uint32_t elements =
        DataElementsPerRb(symbols.count, parameters.dmrsElements / (m_parts > 1 ? 2 : 1));
    if (elements == 0)
    {
        return nullptr;
    }
    for (const auto& [width, format] : m_formats)
    {
        const Symbols& own = format.GetSymbols();
        if (width == rbs && own.first == symbols.first && own.count == symbols.count &&
            own.share == symbols.share)
        {
            return &format;
        }
    }
    return &m_formats.emplace_back(rbs, SlotFormat(parameters, rbs, symbols, elements)).second;
}

void
Carrier::Summarise(const RadioParameters& parameters, Direction direction)
{
    const auto& period = m_period[direction];
    std::vector<const SlotFormat*> used;
    std::remove_copy(period.begin(), period.end(), std::back_inserter(used), nullptr);
    if (used.empty())
    {
        Fail("Pattern '",
             parameters.pattern,
             "', ControlSymbols and DmrsElements leave no room for ",
             DIRECTION_NAMES[direction],
             " data");
    }

    for (std::size_t slot = 0; slot < period.size(); ++slot)
    {
        uint32_t& wait = m_waits[direction].emplace_back();
        for (; !period[(slot + wait) % period.size()]; ++wait)
        {
        }
    }
    m_full[direction] = *std::max_element(used.begin(), used.end(), [](auto a, auto b) {
        return std::pair(a->UsesPerRb(), -a->GetSymbols().share) <
               std::pair(b->UsesPerRb(), -b->GetSymbols().share);
    });
    m_slotShare[direction] = static_cast<double>(used.size()) / static_cast<double>(period.size());
    const uint32_t rbs = m_rbs[direction];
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

} // namespace ns3::slicing
