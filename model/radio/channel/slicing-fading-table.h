// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FADING_TABLE_H
#define SLICING_FADING_TABLE_H

#include <cstdint>
#include <memory>
#include <vector>

namespace ns3::slicing
{

/// A tapped delay line of TR 38.901 clause 7.7.2, or a rule for choosing one.
enum DelayProfile
{
    TDL_A,
    TDL_B,
    TDL_C,
    TDL_D,
    TDL_E,
    FLAT_PROFILE,
    PROFILE_BY_SIGHT //!< TDL-D outdoors in line of sight, and otherwise TDL-C
};

/**
 * The power gains of a tapped delay line at the middle of each subband, over a time that is counted
 * in periods of the largest Doppler shift. It has no end: the last row leads on to the first. All
 * UEs and antennas read one table, each from a place of its own and at its own pace.
 */
class FadingTable
{
  public:
    static constexpr uint32_t ROWS_PER_PERIOD = 64;
    static constexpr uint32_t ROW_BITS = 15;
    static constexpr uint32_t ROWS = 1U << ROW_BITS;

    struct Shape
    {
        bool operator==(const Shape& other) const;

        DelayProfile profile; //!< TDL_A to TDL_E
        double delaySpread;   //!< in seconds
        double ricianK;       //!< adds a direct path to a profile that has none
        uint32_t rbs;
        uint32_t rbgSize;
        double rbWidth; //!< in Hz
    };

    explicit FadingTable(const Shape& shape);

    /// \return the table of this shape. The latest few are kept for later simulations.
    static std::shared_ptr<const FadingTable> Get(const Shape& shape);

    const Shape& GetShape() const
    {
        return m_shape;
    }

    uint32_t GetSubbands() const
    {
        return m_subbands;
    }

    /// \return the gain of each subband, whose mean over time is 1, and then the mean of these
    const float* GetRow(uint64_t row) const
    {
        return &m_gains[row % ROWS * (m_subbands + 1)];
    }

  private:
    Shape m_shape;
    uint32_t m_subbands;
    std::vector<float> m_gains;
};

} // namespace ns3::slicing

#endif // SLICING_FADING_TABLE_H
