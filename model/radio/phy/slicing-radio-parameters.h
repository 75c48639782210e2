// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_RADIO_PARAMETERS_H
#define SLICING_RADIO_PARAMETERS_H

#include "slicing-block-error.h"

#include "ns3/nstime.h"
#include "ns3/slicing-types.h"

#include <string>

namespace ns3::slicing
{

constexpr uint32_t MAX_RBGS = 64; //!< a set of them is the bits of one word

/// \return the set of a band's RBGs
constexpr uint64_t
GetFirstRbgs(uint32_t count)
{
    return UINT64_MAX >> (MAX_RBGS - count);
}

/// The radio attributes of a Gnb, which describes them.
struct RadioParameters
{
    /// Throws an Error if they contradict each other.
    void Validate() const;

    /// \return the MCS at which a slice's Demand becomes bytes
    uint32_t GetReferenceMcs() const;

    /// \return the RBs of an RBG in a band; throws an Error if that makes too many
    uint32_t GetRbgSize(uint32_t band) const;

    /// \return the slots from filling a transport block to its transmission
    uint32_t SlotsToAir(Direction direction) const
    {
        return direction == DOWNLINK ? schedulingDelay : uplinkSendingDelay;
    }

    uint32_t numerology{};
    uint32_t bandwidth{};
    uint32_t uplinkResourceBlocks{};
    std::string pattern;
    std::string specialSlot;
    uint32_t controlSymbols{};
    uint32_t dmrsElements{};
    uint32_t layers{};
    bool headers{};
    uint32_t blockHeader{};
    uint32_t uplinkBlockHeader{};
    int32_t controlChannelElements{};

    uint32_t firstRb{};
    uint32_t rbgSize{};
    bool rbgScheduling{};
    bool channelAwareSharing{};
    uint32_t miniSlotSymbols{};
    bool preemption{};

    double txPower{};
    double ueTxPower{};
    double noiseFigure{};
    double ueNoiseFigure{};

    uint32_t mcsTable{};
    int32_t mcs{};
    int32_t referenceMcs{};
    double bler{};
    BlockErrorModel::Curves blockErrors{};
    double sinrGap{};
    Time cqiPeriod;
    Time cqiDelay;
    double outerLoopStep{};
    double outerLoopLimit{};

    uint32_t schedulingDelay{};
    uint32_t uplinkSendingDelay{};
    Time decodingDelay;
    uint32_t harqRoundTrip{};
    uint32_t harqAttempts{};
    uint32_t harqProcesses{};
    Time rlcRoundTrip;
    uint32_t rlcAttempts{};
    uint32_t fairnessWindow{};
    Time handoverInterruption;

    Time requestPeriod;
    uint32_t grantDelay{};
    uint32_t firstGrantBytes{};
    bool rawBufferReports{};
    Time configuredGrantPeriod;
    Time accessPeriod;
    Time accessDelay;
    Time accessBackoff;
    uint32_t accessPreambles{};
    uint32_t accessAttempts{};
};

} // namespace ns3::slicing

#endif // SLICING_RADIO_PARAMETERS_H
