// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-summary.h"

#include "ns3/slicing-error.h"

#include <boost/crc.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

namespace ns3::slicing
{

double
FrameSums::Mean(double sum) const
{
    return frames > 0 ? sum / static_cast<double>(frames) : NAN;
}

FrameSums&
FrameSums::operator+=(const FrameSums& other)
{
    frames += other.frames;
    violations += other.violations;
    reward += other.reward;
    slaShortfall += other.slaShortfall;
    for (auto direction : DIRECTIONS)
    {
        demandRb[direction] += other.demandRb[direction];
        allocatedRb[direction] += other.allocatedRb[direction];
        usedRb[direction] += other.usedRb[direction];
        latePackets[direction] += other.latePackets[direction];
    }
    return *this;
}

PacketTotals
SliceSummary::BothDirections() const
{
    PacketTotals both = packets[DOWNLINK];
    return both += packets[UPLINK];
}

double
SliceSummary::DelayMs(const PacketTotals& totals, double percent) const
{
    const double delay = totals.GetPercentile(percent).delay;
    if (std::isinf(delay))
    {
        return 1e3 * std::max(2 * slice->GetSla().delayBound.GetSeconds(),
                              totals.delays.GetPercentile(100));
    }
    return 1e3 * delay;
}

double
Summary::SimulatedSeconds() const
{
    return static_cast<double>(frameDuration.GetNanoSeconds()) * static_cast<double>(frames) / 1e9;
}

double
Summary::Mbps(uint64_t bytes) const
{
    return 8e-6 * static_cast<double>(bytes) / SimulatedSeconds();
}

double
Summary::PresentSeconds(const SliceSummary& slice) const
{
    return static_cast<double>(frameDuration.GetNanoSeconds()) *
           static_cast<double>(slice.sums.frames) / std::max(slice.cells, 1U) / 1e9;
}

double
Summary::PresentMbps(const SliceSummary& slice, uint64_t bytes) const
{
    return slice.cells > 0 ? 8e-6 * static_cast<double>(bytes) / PresentSeconds(slice) : NAN;
}

DataFile::DataFile(const std::string& file)
    : path(std::filesystem::absolute(file).lexically_normal())
{
    std::ifstream stream(file, std::ios::binary);
    boost::crc_32_type crc;
    std::vector<char> block(1 << 16);
    while (stream)
    {
        stream.read(block.data(), static_cast<std::streamsize>(block.size()));
        crc.process_bytes(block.data(), stream.gcount());
        bytes += stream.gcount();
    }
    if (!stream.eof())
    {
        Fail("cannot read ", file);
    }
    crc32 = crc.checksum();
}

} // namespace ns3::slicing
