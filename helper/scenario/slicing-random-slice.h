// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_RANDOM_SLICE_H
#define SLICING_RANDOM_SLICE_H

#include "slicing-draws.h"

#include "ns3/slicing-types.h"

#include <string>

namespace ns3::slicing
{

/// What the slices of a random cell are fitted to.
struct RandomSite
{
    int64_t milliseconds{0}; //!< of the run
    int64_t rbRate{0};       //!< the bit/s of one downlink RB at the top MCS
    int64_t radius{0};       //!< in metres, within which the downlink is good
    bool moves{false};
    bool hasVisitors{false}; //!< slices may come and go
    bool hasPrices{false};   //!< the slices differ in what they earn and pay
};

/// A slice of a random cell. Its arithmetic is in whole numbers, which no machine rounds otherwise.
class RandomSlice
{
  public:
    /// \param index 0 is a broadband slice that stays for the whole run
    RandomSlice(const Draws& draws, int64_t index, const RandomSite& site);

    /// \return its weight in the division of a direction's load; 0 if its traffic has its own rate
    int64_t GetWeight(Direction direction) const;

    /// \return the mean bit/s of its traffic while it is there
    int64_t GetRate(Direction direction) const;

    /// Sets the rate of a slice that has a weight.
    void SetRate(int64_t rate);

    /// \return the percentage of the run for which it is there, on average
    int64_t GetPresence() const;

    /// \return about how many packets it offers in a second
    int64_t CountPackets() const;

    /// \return its [[Slice]] table, and any [[Change]] to it
    std::string Describe() const;

  private:
    enum class Kind
    {
        DEMAND,
        STREAM,
        XR,
        FILES,
        VIDEO,
        CONTROL,
        METERS,
        VOICE,
    };

    bool IsBroadband() const;
    bool IsVisitor() const;
    std::string DescribeUes() const;
    std::string DescribePresence() const;
    std::string DescribeSla(const char* service, int64_t bound, int fiveQi) const;
    std::string DescribeDemand() const;
    std::string DescribeStream() const;
    std::string DescribeXr() const;
    std::string DescribeFiles() const;
    std::string DescribeVideo() const;
    std::string DescribeMessages() const;
    std::string DescribeVoice() const;

    Draws m_draws;
    int64_t m_index;
    RandomSite m_site;
    Kind m_kind;
    PerDirection<bool> m_sends{};
    int64_t m_ues{0};
    int64_t m_packetSize{1400};
    int64_t m_interval{0}; //!< between a UE's messages, in ms, unless it is broadband
    int64_t m_rate{0};     //!< of all its UEs, in each direction that it sends in
};

} // namespace ns3::slicing

#endif // SLICING_RANDOM_SLICE_H
