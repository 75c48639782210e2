// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-fading.h"

#include <Eigen/Core>

#include <cmath>
#include <utility>

namespace ns3::slicing
{

Fading::Fading(Random random, double doppler, double k)
    : m_doppler(doppler),
      m_direct(std::sqrt(k / (k + 1))),
      m_amplitude(std::sqrt(2 / (WAVES * (k + 1))))
{
    // One angle of arrival from each equal part of a quadrant, so that no two waves are locked.
    constexpr int half = WAVES / 2;
    for (int wave = 0; wave < WAVES; ++wave)
    {
        double angle = (wave % half + random.Uniform()) / half * M_PI_2;
        m_turnsPerNano[wave] = doppler * 1e-9 * std::cos(angle);
        m_turnsAtZero[wave] = random.Uniform();
    }
}

void
Fading::SetDoppler(double doppler, Nanos time)
{
    const double factor = doppler / std::exchange(m_doppler, doppler);
    for (int wave = 0; wave < WAVES; ++wave)
    {
        m_turnsAtZero[wave] += (1 - factor) * m_turnsPerNano[wave] * static_cast<double>(time);
        m_turnsPerNano[wave] *= factor;
    }
}

double
Fading::GetGain(Nanos time) const
{
    // Whole turns go before the step down to floats, which could not hold them in a long run.
    // Adding this leaves no bits for a fraction, and unlike rint it is a vector operation on any
    // processor.
    constexpr double rounder = 0x1.8p52;
    Eigen::Array<float, WAVES, 1> waves;
    for (int wave = 0; wave < WAVES; ++wave)
    {
        const double turns = m_turnsPerNano[wave] * static_cast<double>(time) + m_turnsAtZero[wave];
        waves[wave] = static_cast<float>(turns - (turns + rounder - rounder));
    }

    waves = (waves * static_cast<float>(2 * M_PI)).cos();
    double inPhase = m_direct + m_amplitude * waves.head<WAVES / 2>().sum();
    double quadrature = m_amplitude * waves.tail<WAVES / 2>().sum();
    return inPhase * inPhase + quadrature * quadrature;
}

} // namespace ns3::slicing
