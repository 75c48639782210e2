// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ESTIMATOR_H
#define SLICING_ESTIMATOR_H

#include <cstdint>

namespace ns3::slicing
{

/// Equation 6.5 of the thesis: the latest demand, blended with the mean of all earlier ones.
class DemandEstimator
{
  public:
    /**
     * \param demand that of the frame just ended
     * \param theta the weight of that demand
     * \return the estimate for the next frame
     */
    double Update(double demand, double theta)
    {
        double estimate = m_count == 0
                              ? demand
                              : theta * demand + (1 - theta) * m_sum / static_cast<double>(m_count);
        m_sum += demand;
        ++m_count;
        return estimate;
    }

  private:
    double m_sum{0};
    uint64_t m_count{0};
};

} // namespace ns3::slicing

#endif // SLICING_ESTIMATOR_H
