// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SERVICE_SOURCE_H
#define SLICING_SERVICE_SOURCE_H

#include "slicing-message-source.h"

#include "ns3/data-rate.h"
#include "ns3/slicing-slice.h"

#include <set>

namespace ns3::slicing
{

/**
 * Synthetic traffic. One of DataRate, Interval and Gap says when messages come, and one of
 * PacketSize, Size and Bytes what they hold. The three subclasses differ only in their defaults.
 */
class ServiceSource : public MessageSource
{
  public:
    enum Arrivals
    {
        PERIODIC,
        POISSON,
        GAUSSIAN, //!< gaps truncated at 0 and twice the mean
        UNIFORM,  //!< gaps from 0 to twice the mean
        BETA      //!< once in each Interval, by the Beta(3,4) law of TR 37.868
    };

    struct Defaults
    {
        Direction direction;
        uint32_t packetSize;
        uint64_t bitRate;
        Nanos interval;
    };

    static TypeId GetTypeId();

    /**
     * Throws an Error if two of DataRate, Interval and Gap were set. Validate checks that too, but
     * must take a value that equals the default for one that was left out.
     * \param named the attributes that the user has set
     */
    void CheckOneTiming(const std::set<std::string>& named) const;

    void Validate() override;
    Direction GetDirection() const override;
    int64_t AssignStreams(int64_t stream) override;

  protected:
    explicit ServiceSource(const Defaults& defaults);

    /// Makes a type a subclass with the attributes of a source, and with its own defaults.
    static TypeId AddAttributes(TypeId tid, const Defaults& defaults);

  private:
    void Begin() override;
    Message NextMessage() override;

    /// \return whether DataRate, and not Interval or Gap, says when messages come
    bool IsPaced() const;
    double RollBytes();
    double RollBeta();
    /// \return a gap, as a multiple of the mean
    double RollGap();
    /// \return the time to the first message, likewise
    double RollPhase();

    Dice m_dice;
    uint64_t m_step{0};
    bool m_silent{false};
    std::pair<DataRate, Time> m_timing; //!< from which the two gaps were worked out
    double m_clock{0};
    double m_fixedGap{0};
    double m_gapPerByte{0};
    double m_carry{0}; //!< the part of a byte that Bytes has left over

    Ptr<Law> m_gap;
    Ptr<Law> m_size;
    Ptr<Law> m_bytes;
    uint32_t m_packetSize{};
    uint32_t m_segmentSize{};
    Arrivals m_arrivals{};
    double m_relativeStdDev{};
    Direction m_direction{};
    bool m_randomStart{};
    DataRate m_rate;
    Time m_interval;
    uint64_t m_maxMessages{};
    Defaults m_defaults;
};

/// Downlink video: 8 Mbit/s in packets of 1400 B.
class EmbbSource : public ServiceSource
{
  public:
    static TypeId GetTypeId();
    EmbbSource();
};

/// An uplink report of 100 B every 10 s.
class MmtcSource : public ServiceSource
{
  public:
    static TypeId GetTypeId();
    MmtcSource();
};

/// A downlink command of 32 B every 2 ms, as for factory automation in TR 38.824.
class UrllcSource : public ServiceSource
{
  public:
    static TypeId GetTypeId();
    UrllcSource();
};

/// \return the type of a service's own source
TypeId GetSourceType(Service service);

} // namespace ns3::slicing

#endif // SLICING_SERVICE_SOURCE_H
