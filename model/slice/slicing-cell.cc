// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-cell.h"

#include "ns3/slicing-error.h"
#include "ns3/uinteger.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(Cell);

TypeId
Cell::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::Cell")
            .SetParent<Object>()
            .SetGroupName("Slicing")
            .AddAttribute("ResourceBlocks",
                          "The RBs of the carrier: 51 for 20 MHz at 30 kHz, 273 for 100 MHz.",
                          UintegerValue(51),
                          UntilSealed(MakeUintegerAccessor(&Cell::m_resourceBlocks)),
                          MakeUintegerChecker<uint32_t>(1, MAX_RBS))
            .AddAttribute("FrameDuration",
                          "The time from one allocation to the next; a whole number of slots.",
                          TimeValue(MilliSeconds(10)),
                          UntilSealed(MakeTimeAccessor(&Cell::m_frameDuration)),
                          MakeTimeChecker(MicroSeconds(125), Seconds(100)));
    return tid;
}

double
Cell::GetDelayBound(const Slice& slice) const
{
    return slice.GetSla().delayBound.GetSeconds();
}

std::optional<double>
Cell::GetFixedShare(const Slice& /* slice */) const
{
    return std::nullopt;
}

void
Cell::Reallocate(const CellState& /* state */)
{
    Fail("this model takes quotas only between frames, so ReportDelay and ActionDelay must add up "
         "to whole frames");
}

const PacketTotals*
Cell::GetTotals(SliceId /* id */, Direction /* direction */) const
{
    return nullptr;
}

int64_t
Cell::AssignStreams(int64_t /* stream */)
{
    return 0;
}

} // namespace ns3::slicing
