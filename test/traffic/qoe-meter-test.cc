// SPDX-License-Identifier: GPL-2.0-only

#include "traffic-fixture.h"

#include "ns3/slicing-qoe-meter.h"

namespace ns3::slicing
{

namespace
{

SlaStatus
JudgeQoe(const Given& target, const QoeCounts& counts)
{
    SlaStatus status;
    Make<QoeSla>("QoeSla", {target})->Judge(counts, status);
    return status;
}

TEST(QoeSla, JudgesEachTarget)
{
    QoeCounts counts;
    counts.frames = 200;
    counts.lateFrames = 4;
    counts.users = 10;
    counts.satisfiedUsers = 9;
    counts.files = 2;
    counts.fileSeconds = counts.waitSeconds = 1;
    counts.fileBytes = 1e6;
    counts.stallSeconds = 1;
    counts.playSeconds = 19;
    for (const auto& [name, met, missed, shortfall, part] :
         {std::tuple("MinFramesOnTime", "98", "99", 0.01, &SlaStatus::delayMissed),
          std::tuple("MinSatisfiedUsers", "90", "95", 0.05, &SlaStatus::delayMissed),
          std::tuple("MaxFileTime", "500ms", "400ms", 0.2, &SlaStatus::rateMissed),
          std::tuple("MinFileRate", "8Mbps", "16Mbps", 0.5, &SlaStatus::rateMissed),
          std::tuple("MaxStallTime", "5", "2", 0.03, &SlaStatus::rateMissed)})
    {
        EXPECT_EQ(JudgeQoe({name, met}, counts).shortfall, 0) << name;
        EXPECT_EQ(JudgeQoe({name, missed}, {}).shortfall, 0) << name;
        EXPECT_TRUE(JudgeQoe({name, missed}, counts).*part) << name;
        EXPECT_NEAR(JudgeQoe({name, missed}, counts).shortfall, shortfall, 1e-12) << name;
    }
    QoeCounts starved;
    starved.waitSeconds = starved.longestWait = 2;
    EXPECT_TRUE(JudgeQoe({"MaxFileTime", "1s"}, starved).rateMissed);
    EXPECT_TRUE(JudgeQoe({"MinFileRate", "1kbps"}, starved).rateMissed);
}

TEST(QoeMeter, ReportsEachFrameOnceAndForgetsItAfterTheWindow)
{
    const auto source = MakeSource("XrPose");
    const auto sla = Make<QoeSla>("QoeSla", {{"MinFramesOnTime", "100"}, {"Window", "500ms"}});
    QoeMeter meter;
    meter.Add(source);
    QoeCounts sums;
    int missed = 0;
    Arrival next = source->Next();
    for (Nanos end = 10 * MS; end <= 2 * SECOND; end += 10 * MS)
    {
        for (; next.time < end; next = source->Next())
        {
            source->NotifyDelivery(next.id, next.id == 100 ? 11 * MS : MS);
        }
        LinkReport report;
        meter.Report(NanoSeconds(end), PeekPointer(sla), report);
        sums = sums.Then(report.qoe.value());
        missed += report.sla.delayMissed;
    }
    EXPECT_EQ(sums.frames, 497);
    EXPECT_EQ(sums.lateFrames, 1);
    EXPECT_EQ(sums.users, 1);
    EXPECT_EQ(missed, 50);
}

} // namespace

} // namespace ns3::slicing
