// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_DEMAND_SOURCE_H
#define SLICING_DEMAND_SOURCE_H

#include "slicing-message-source.h"

#include "ns3/slicing-law.h"
#include "ns3/slicing-load.h"

#include <memory>

namespace ns3::slicing
{

/**
 * Turns a slice's Demand, in RBs, into downlink packets, on a clock of its own. A draw lasts for a
 * period, and its bytes come in equal bursts at most MAX_BURST_GAP apart: full packets and then a
 * shorter one. Only a remainder too small for a packet is carried over. It takes the same draws
 * from the law as the frame model does.
 */
class DemandSource : public MessageSource
{
  public:
    static constexpr Nanos MAX_BURST_GAP = 10'000'000;

    static TypeId GetTypeId();

    /**
     * Makes the sources of a slice's UEs. Each takes an equal fraction of one draw a period, so
     * their sum follows the law. A draw is kept until all have taken it: keep all of them running.
     * \param bytesPerRb the IP bytes that one RB per slot carries in a period, headers included
     * \param ues how many sources to make
     * \param packetSize the UDP payload of a full packet
     */
    static std::vector<Ptr<DemandSource>> Spread(Ptr<Law> demand,
                                                 Time period,
                                                 double bytesPerRb,
                                                 uint32_t ues = 1,
                                                 uint32_t packetSize = 1400);

    /// Multiplies the draws of all the sources of its Spread, without rounding the product.
    void SetLoad(Ptr<const LoadSchedule> load);

    void Validate() override;
    Direction GetDirection() const override;

    /// The first source of a Spread assigns the law's streams, and the others use none.
    int64_t AssignStreams(int64_t stream) override;

  private:
    struct Draws;

    void Begin() override;
    Message NextMessage() override;

    std::shared_ptr<Draws> m_draws;
    bool m_first{false};
    uint64_t m_taken{0};
    uint64_t m_step{0}; //!< of the draw that is being sent
    double m_rbs{0};
    uint32_t m_burstsLeft{0};
    double m_carry{0};
};

} // namespace ns3::slicing

#endif // SLICING_DEMAND_SOURCE_H
