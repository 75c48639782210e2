// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SUMMARY_H
#define SLICING_SUMMARY_H

#include "ns3/slicing-qoe.h"
#include "ns3/slicing-slice.h"
#include "ns3/slicing-totals.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ns3::slicing
{

/// Sums over the frames in which a slice was active.
struct FrameSums
{
    uint64_t frames{0};
    uint64_t violations{0};
    double reward{0};
    PerDirection<double> demandRb{};
    PerDirection<double> allocatedRb{};
    PerDirection<double> usedRb{};
    double slaShortfall{0};
    PerDirection<uint64_t> latePackets{};

    /// \return a sum as a mean per frame; not a number if there are no frames
    double Mean(double sum) const;
    FrameSums& operator+=(const FrameSums& other);
};

/// What became of the slices of one name, in all cells.
struct SliceSummary
{
    Ptr<const Slice> slice;
    FrameSums sums;
    uint64_t refusals{0};
    PerDirection<PacketTotals> packets;
    PerDirection<std::optional<QoeCounts>> qoe;
    uint32_t cells{0}; //!< those in which it was active

    PacketTotals BothDirections() const;

    /**
     * \return a percentile of the delay in ms; not a number if there are no packets. One that falls
     * on a lost packet is given as twice the slice's bound or the longest delay, whichever is more.
     */
    double DelayMs(const PacketTotals& totals, double percent) const;
};

/// The results of a run.
struct Summary
{
    uint64_t firstFrame{0}; //!< above 0 if a warm-up was left out
    uint64_t frames{0};
    uint32_t cells{0};
    uint32_t resourceBlocks{0}; //!< of the first cell's downlink
    Time frameDuration;
    bool hasPackets{false};
    double meanReward{0}; //!< per frame, summed over slices and cells
    double meanRewardLastFifth{0};
    std::vector<SliceSummary> slices;

    double SimulatedSeconds() const;
    /// \return the rate of some bytes over the whole run
    double Mbps(uint64_t bytes) const;
    /// \return the time for which a slice was active, as a mean over the cells that had it
    double PresentSeconds(const SliceSummary& slice) const;
    /// \return the rate of some bytes over that time; not a number if there was none
    double PresentMbps(const SliceSummary& slice, uint64_t bytes) const;
};

/// A file that a run read, with enough to tell whether another copy is the same.
struct DataFile
{
    /// Reads the file, or throws an Error.
    explicit DataFile(const std::string& file);

    std::string path;
    uint64_t bytes{0};
    uint32_t crc32{0};
};

/// How a run was made. A script fills in what it knows.
struct RunDescription
{
    std::string scenario;
    std::string model;
    std::string agent;
    std::map<std::string, std::string> agentAttributes;
    std::string scenarioText;
    std::vector<std::string> overrides;
    std::vector<std::string> flags;
    std::vector<std::string> notes;
    std::vector<DataFile> dataFiles;
    double wallSeconds{0};
    bool interrupted{false};
};

/// \return the content of summary.json
std::string FormatJson(const Summary& summary, const RunDescription& run);

/// \return a table with a row per slice, for a terminal
std::string FormatTable(const Summary& summary);

} // namespace ns3::slicing

#endif // SLICING_SUMMARY_H
