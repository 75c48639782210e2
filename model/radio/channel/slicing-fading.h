// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FADING_H
#define SLICING_FADING_H

#include "ns3/slicing-random.h"
#include "ns3/slicing-types.h"

namespace ns3::slicing
{

/**
 * Flat Rayleigh or Rician fading as a sum of sinusoids, with Clarke's autocorrelation. Reading the
 * gain changes nothing, so it can be read at any time and in any order.
 */
class Fading
{
  public:
    /**
     * \param doppler the largest Doppler shift, in Hz
     * \param k the power of the direct path over that of the scattered ones; 0 for Rayleigh
     */
    Fading(Random random, double doppler, double k);

    /// Changes the Doppler shift, which stays above 0, without a jump in the gain at this time.
    void SetDoppler(double doppler, Nanos time);

    /// \return the power gain, whose mean is 1
    double GetGain(Nanos time) const;

  private:
    static constexpr int WAVES = 32; //!< half in phase and half in quadrature

    std::array<double, WAVES> m_turnsPerNano{};
    std::array<double, WAVES> m_turnsAtZero{};
    double m_doppler;
    double m_direct;
    double m_amplitude;
};

} // namespace ns3::slicing

#endif // SLICING_FADING_H
