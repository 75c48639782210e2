// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_BLOCK_ERROR_H
#define SLICING_BLOCK_ERROR_H

#include "slicing-block-error-curves.h"

namespace ns3::slicing
{

/**
 * The normal approximation of Polyanskiy, Poor and Verdu (2010) for an ideal code.
 * \param sinr linear
 * \param uses complex channel uses
 */
double CodeBlockErrorRate(double sinr, double bits, double uses);

/// \return the probability that one or more of a transport block's ideal code blocks fail
double BlockErrorRate(double sinr, Mcs mcs, double bits, double uses);

/// \return the linear SINR at which BlockErrorRate equals the target
double SinrForErrorRate(double target, Mcs mcs, double bits, double uses);

/// The probability that a transport block fails, by SINR, MCS and size. All SINRs are linear.
class BlockErrorModel
{
  public:
    enum Curves
    {
        LENA,
        SIONNA,
        NORMAL_APPROXIMATION
    };

    /// The SINR gap of a user who has set none.
    static constexpr double NO_GAP = -1;

    /**
     * \param sinrGap the dB between the code and an ideal one. Only the normal approximation has
     * one, by default of 2 dB, so a gap selects it in place of LENA, and is refused with SIONNA.
     */
    BlockErrorModel(Curves curves, uint32_t mcsTable, double sinrGap = NO_GAP);

    /// \param uses the block's complex channel uses, over all layers
    double GetRate(double sinr, uint32_t mcs, double bits, double uses) const;

    /// \return the SINR at which GetRate equals the target, which is between 0 and 1
    double GetSinr(double target, uint32_t mcs, double bits, double uses) const;

  private:
    const std::vector<Mcs>* m_table;
    std::vector<BlockErrorCurve> m_curves; //!< by MCS; empty for the normal approximation
    double m_gap{1};
};

} // namespace ns3::slicing

#endif // SLICING_BLOCK_ERROR_H
