// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_DECODING_TIME_H
#define SLICING_DECODING_TIME_H

#include "slicing-nr-tables.h"

namespace ns3::slicing
{

/**
 * The time that a software receiver takes to decode the uplink, fitted to the measurements of
 * srsLTE in vrAIn (Ayala-Romero and others, 2020). A part is fixed, a part grows with the
 * modulation, and a part with the bits times the decoder's iterations. These fall from 4 to 1 as
 * the SINR's margin over the least that the MCS needs grows.
 */
class DecodingTime
{
  public:
    explicit DecodingTime(Mcs mcs);

    /// \return microseconds for 45 RBs on vrAIn's processor, at a linear SINR
    double Get(double sinr) const
    {
        const double inverseMargin = sinr > m_leastSinr ? m_leastSinr / sinr : 1;
        return m_fixed + m_perIteration * (1 + 3 * inverseMargin * inverseMargin);
    }

  private:
    double m_fixed;
    double m_perIteration;
    double m_leastSinr;
};

} // namespace ns3::slicing

#endif // SLICING_DECODING_TIME_H
