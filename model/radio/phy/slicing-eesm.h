// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_EESM_H
#define SLICING_EESM_H

#include "slicing-nr-tables.h"

namespace ns3::slicing
{

/// Exponential effective SINR mapping: the one SINR at which a block that spans subbands fails
/// alike.
class Eesm
{
  public:
    explicit Eesm(uint32_t mcsTable);

    /**
     * \param sinrs linear, by subband. Only those in the mask are read.
     * \param subbands bit i is set if the block lies in subband i; at least one is
     * \param factor scales each SINR
     * \return -beta ln(mean(exp(-sinr / beta))), from the least of the SINRs to their mean
     */
    float GetEffectiveSinr(const float* sinrs,
                           uint64_t subbands,
                           uint32_t mcs,
                           float factor = 1) const;

  private:
    std::vector<float> m_betas;
};

} // namespace ns3::slicing

#endif // SLICING_EESM_H
