// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-qoe.h"

#include <array>
#include <cmath>

namespace ns3::slicing
{

namespace
{

constexpr std::array QOE_SUMS{&QoeCounts::frames,
                              &QoeCounts::lateFrames,
                              &QoeCounts::files,
                              &QoeCounts::fileSeconds,
                              &QoeCounts::fileRates,
                              &QoeCounts::fileBytes,
                              &QoeCounts::waitSeconds,
                              &QoeCounts::abandonedFiles,
                              &QoeCounts::segments,
                              &QoeCounts::segmentRates,
                              &QoeCounts::stalls,
                              &QoeCounts::stallSeconds,
                              &QoeCounts::playSeconds};

double
RatioOrNan(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

} // namespace

QoeCounts&
QoeCounts::operator+=(const QoeCounts& other)
{
    for (auto sum : QOE_SUMS)
    {
        this->*sum += other.*sum;
    }
    users += other.users;
    satisfiedUsers += other.satisfiedUsers;
    pendingFiles += other.pendingFiles;
    longestWait = std::fmax(longestWait, other.longestWait);
    return *this;
}

QoeCounts
QoeCounts::Then(QoeCounts later) const
{
    for (auto sum : QOE_SUMS)
    {
        later.*sum += this->*sum;
    }
    return later;
}

QoeCounts
QoeCounts::Since(const QoeCounts& earlier) const
{
    QoeCounts since = *this;
    for (auto sum : QOE_SUMS)
    {
        since.*sum -= earlier.*sum;
    }
    return since;
}

double
QoeCounts::GetOnTimeRatio() const
{
    return RatioOrNan(frames - lateFrames, frames);
}

double
QoeCounts::GetSatisfiedRatio() const
{
    return RatioOrNan(satisfiedUsers, users);
}

double
QoeCounts::GetMeanFileTime() const
{
    return RatioOrNan(fileSeconds, files);
}

double
QoeCounts::GetMeanFileRate() const
{
    return RatioOrNan(fileRates, files);
}

double
QoeCounts::GetStallRatio() const
{
    return RatioOrNan(stallSeconds, stallSeconds + playSeconds);
}

double
QoeCounts::GetMeanVideoRate() const
{
    return RatioOrNan(segmentRates, segments);
}

} // namespace ns3::slicing
