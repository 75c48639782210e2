// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FAST_FADING_H
#define SLICING_FAST_FADING_H

#include "slicing-fading-table.h"
#include "slicing-fading.h"

#include <array>

namespace ns3::slicing
{

/**
 * The fast fading of one UE in one direction, summed over the receive antennas as by maximum ratio
 * combining. Reading it changes no later reading.
 */
class FastFading
{
  public:
    static constexpr uint32_t MAX_ANTENNAS = 8;

    /// Flat fading. \param doppler the largest shift, in Hz \param k the Rician factor
    FastFading(Random random, uint32_t antennas, double doppler, double k);

    /// Frequency-selective fading.
    FastFading(Random random,
               uint32_t antennas,
               double doppler,
               std::shared_ptr<const FadingTable> table);

    /// Changes the Doppler shift, which stays above 0, without a jump in the gain at this time.
    void SetDoppler(double doppler, Nanos time);

    /// \return null for flat fading
    const FadingTable* GetTable() const
    {
        return m_table.get();
    }

    void SetTable(std::shared_ptr<const FadingTable> table);

    /// \return the power gain over the whole band, whose mean is the number of antennas
    double GetGain(Nanos time);

    /// Writes the gain of each subband. \param count that of the table, if there is one
    void GetGains(Nanos time, float* gains, uint32_t count);

    /// Starts to load what GetGains will read for a time, since a table does not fit the cache.
    void Prefetch(Nanos time) const;

  private:
    uint64_t GetRow(Nanos time) const;
    /// \return the row that the antennas' offsets are added to
    uint64_t Seek(Nanos time);

    std::shared_ptr<const FadingTable> m_table;
    double m_rowsPerNano{0};
    double m_rowAtZero{0};
    uint64_t m_lap{UINT64_MAX};
    uint32_t m_antennas;
    std::array<uint16_t, MAX_ANTENNAS> m_offsets{};
    uint64_t m_seed{0};
    std::vector<Fading> m_flat;
};

} // namespace ns3::slicing

#endif // SLICING_FAST_FADING_H
