// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_QOE_H
#define SLICING_QOE_H

namespace ns3::slicing
{

/**
 * What the users of applications have experienced (QoE), in one direction: sums that only grow, and
 * four numbers that stand at a level. A frame here is one of video or speech.
 */
struct QoeCounts
{
    enum Kind : unsigned
    {
        MEDIA_FRAMES = 1,
        FILES = 2,
        PLAYBACK = 4
    };

    /// In a source's own counts, the kinds that it measures.
    unsigned kinds{MEDIA_FRAMES | FILES | PLAYBACK};

    double frames{0};         //!< whose delay budget has run out
    double lateFrames{0};     //!< of those, the ones that had not arrived whole
    double files{0};          //!< that have arrived whole
    double fileSeconds{0};    //!< the sum of their completion times
    double fileRates{0};      //!< the sum of their sizes over those times, in bit/s
    double fileBytes{0};      //!< delivered, also of files that are not whole
    double waitSeconds{0};    //!< waited for files, also for those that are not whole
    double abandonedFiles{0}; //!< given up because their user left
    double segments{0};       //!< of adaptive video, that have arrived
    double segmentRates{0};   //!< the sum of their bit rates
    double stalls{0};
    double stallSeconds{0};
    double playSeconds{0};

    double users{0};          //!< streams that have had a frame
    double satisfiedUsers{0}; //!< of those, the ones with enough of all their frames on time
    double pendingFiles{0};
    double longestWait{0}; //!< the age of the oldest of those, in seconds

    /// Adds other users.
    QoeCounts& operator+=(const QoeCounts& other);
    /// \return the sums over this time and a later one, with the levels of that
    QoeCounts Then(QoeCounts later) const;
    /// \return the sums since an earlier copy, with the levels of this one
    QoeCounts Since(const QoeCounts& earlier) const;

    // Each of these is NaN if there is nothing to judge.
    double GetOnTimeRatio() const;
    double GetSatisfiedRatio() const;
    double GetMeanFileTime() const;
    /// \return the mean user-perceived throughput of TR 36.814, in bit/s
    double GetMeanFileRate() const;
    /// \return the time stalled over the time stalled or playing
    double GetStallRatio() const;
    double GetMeanVideoRate() const;
};

} // namespace ns3::slicing

#endif // SLICING_QOE_H
