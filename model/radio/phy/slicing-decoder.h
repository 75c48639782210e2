// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_DECODER_H
#define SLICING_DECODER_H

#include "slicing-carrier.h"
#include "slicing-eesm.h"

#include "ns3/slicing-ue-channel.h"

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

/// One attempt of a transport block on air.
struct Transmission
{
    Nanos time{0};
    uint64_t rbgs{0};    //!< a bit for each RBG that it lies in, if the channel has subbands
    double power{1};     //!< of each RB, as a share of what the channel's SINR assumes
    double punctured{0}; //!< the share of its resource elements that another block took
};

/// The receivers of one direction of a carrier: effective SINR, combining and block errors.
class Decoder
{
  public:
    Decoder(const RadioParameters& parameters, const Carrier& carrier, Direction direction);

    /// \return for each MCS, the linear SINR that meets the target for small and large blocks alike
    std::vector<double> GetThresholds(double target) const;

    /// \return for each CQI, the linear SINR that it stands for
    const std::array<double, 16>& GetCqiThresholds() const
    {
        return m_cqiThresholds;
    }

    /// \return the highest CQI that a linear SINR reaches
    uint32_t GetCqi(double sinr) const
    {
        uint32_t cqi = 0;
        for (uint32_t step = 8; step > 0; step /= 2)
        {
            cqi += sinr >= m_cqiThresholds[cqi + step] ? step : 0;
        }
        return cqi;
    }

    /// \return the SINR of the CQI that one reaches; beyond the table's ends, the SINR itself
    double RoundToCqi(double sinr) const
    {
        return sinr >= m_cqiThresholds.back() || sinr < m_cqiThresholds[1]
                   ? sinr
                   : m_cqiThresholds[GetCqi(sinr)];
    }

    /// Likewise for each subband. The list may become longer.
    void RoundToCqi(std::vector<float>& sinrs) const;

    /// \return the effective SINR of some subbands, each scaled by a factor
    double GetEffectiveSinr(const float* sinrs, uint64_t rbgs, double factor, uint32_t mcs) const;

    /// Adds an attempt to a block. \return the probability that it cannot be decoded yet
    double Receive(TransportBlock& block, UeChannel& channel, const Transmission& attempt) const
    {
        if (m_fixedRate >= 0 && attempt.punctured == 0)
        {
            return m_fixedRate;
        }
        const double sinr =
            channel.GetSubbands(m_direction) == 1
                ? attempt.power * channel.GetSinr(m_direction, attempt.time)
                : GetEffectiveSinr(channel.GetSubbandSinrs(m_direction, attempt.time),
                                   attempt.rbgs,
                                   attempt.power,
                                   block.mcs);
        block.sinr += attempt.punctured > 0 ? Puncture(sinr, block.mcs, attempt.punctured) : sinr;
        return block.sinr >= m_safe[block.mcs] ? std::max(0.0, m_fixedRate) : GetErrorRate(block);
    }

  private:
    /// \return the SINR at which a whole block would fare as one that has lost a share of itself
    double Puncture(double sinr, uint32_t mcs, double share) const;
    double GetErrorRate(const TransportBlock& block) const;

    Direction m_direction;
    double m_fixedRate;
    std::vector<double> m_safe; //!< above this, errors are too rare to be drawn
    const std::vector<Mcs>& m_table;
    const SlotFormat& m_format;
    uint32_t m_rbs;
    BlockErrorModel m_errors;
    Eesm m_eesm;
    std::array<double, 16> m_cqiThresholds{};
    std::array<float, 16> m_cqiEdges{}; //!< the least floats that reach them
    std::array<float, 16> m_cqiSinrs{}; //!< the nearest floats
};

} // namespace ns3::slicing

#endif // SLICING_DECODER_H
