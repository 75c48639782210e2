// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_DECODER_H
#define SLICING_DECODER_H

#include "slicing-carrier.h"

namespace ns3::slicing
{

/// A transport block, and what its receiver has gathered of it.
struct TransportBlock
{
    uint32_t mcs;
    uint32_t bytes;
    uint32_t uses;  //!< of the channel, in each attempt
    double sinr{0}; //!< linear, and summed over the attempts (chase combining)
};

/// The block errors of one direction of a carrier.
class Decoder
{
  public:
    Decoder(const RadioParameters& parameters, const Carrier& carrier, Direction direction);

    /// \return for each MCS, the linear SINR that meets the target for small and large blocks alike
    std::vector<double> GetThresholds(double target) const;

    /// \return for each CQI, the linear SINR that it stands for
    std::array<double, 16> GetCqiThresholds() const;

    /// \return the probability that the block cannot be decoded yet
    double GetErrorRate(const TransportBlock& block) const
    {
        if (m_fixedRate >= 0)
        {
            return m_fixedRate;
        }
        return block.sinr >= m_safe[block.mcs] ? 0 : ComputeErrorRate(block);
    }

  private:
    double ComputeErrorRate(const TransportBlock& block) const;

    uint32_t m_tableNumber;
    const std::vector<Mcs>& m_table;
    const SlotFormat& m_format;
    uint32_t m_rbs;
    double m_fixedRate;
    double m_gap;
    std::vector<double> m_safe; //!< above this, errors are too rare to be drawn
};

} // namespace ns3::slicing

#endif // SLICING_DECODER_H
