// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_NR_TABLES_H
#define SLICING_NR_TABLES_H

#include <cmath>
#include <cstdint>
#include <vector>

namespace ns3::slicing
{

/// A modulation and coding scheme.
struct Mcs
{
    uint32_t modulationOrder;
    double rateTimes1024;

    /// \return information bits per resource element and layer
    double Efficiency() const
    {
        return modulationOrder * rateTimes1024 / 1024;
    }

    /// \return the linear SINR at which the channel's capacity equals the efficiency
    double ShannonSinr() const
    {
        return std::exp2(Efficiency()) - 1;
    }

    bool operator==(const Mcs& other) const
    {
        return modulationOrder == other.modulationOrder && rateTimes1024 == other.rateTimes1024;
    }

    bool IsLowRate() const
    {
        return rateTimes1024 <= 256;
    }

    /// \return the most bits that one code block carries
    uint32_t CodeBlockBits() const
    {
        return IsLowRate() ? 3816 : 8424;
    }
};

/// \param table 1 (up to 64QAM), 2 (256QAM) or 3 (low rate), of TS 38.214 clause 5.1.3.1
const std::vector<Mcs>& GetMcsTable(uint32_t table);

/// \return the MCS with the modulation and rate of a CQI from 0 to 15, or 0 if the CQI is below all
uint32_t McsOfCqi(uint32_t table, uint32_t cqi);

/// The lowest frequency of FR2, in Hz.
constexpr double FR2_START = 24.25e9;

/// \return the RBs of a channel; throws an Error if the frequency's range has no such channel
uint32_t ResourceBlocksOf(uint32_t megahertz, uint32_t numerology, double frequency);

/// \param overhead the resource elements of an RB that carry DM-RS or other overhead
uint32_t DataElementsPerRb(uint32_t symbols, uint32_t overhead);

/**
 * The transport block size of TS 38.214 clause 5.1.3.2.
 * \param elements DataElementsPerRb times the number of RBs
 */
uint32_t TransportBlockBits(Mcs mcs, uint32_t elements, uint32_t layers);

} // namespace ns3::slicing

#endif // SLICING_NR_TABLES_H
