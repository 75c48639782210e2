// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-frame-cell.h"

#include "ns3/double.h"
#include "ns3/slicing-error.h"

#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(FrameCell);

SliceReport
FrameReport(double demand, double rbs, double processing, double delayBound)
{
    SliceReport report;
    report.delayBound = delayBound;
    report.usedProcessing = processing;

    auto& link = report.link[DOWNLINK];
    link.idle = demand == 0;
    link.demandRb = demand;
    link.usedRb = std::min(rbs, demand);
    link.satisfaction = link.idle ? 1 : link.usedRb / demand;
    link.delay = std::exp(-processing) + (demand - link.usedRb) / std::max(rbs, 1.0);
    link.sla.rateRatio = link.satisfaction;
    link.sla.rateMissed = demand > rbs;
    link.sla.delayMissed = link.delay > delayBound;
    link.sla.shortfall =
        1 - link.satisfaction + (link.sla.delayMissed ? 1 - delayBound / link.delay : 0);
    return report;
}

TypeId
FrameCell::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::FrameCell")
            .SetParent<Cell>()
            .SetGroupName("Slicing")
            .AddConstructor<FrameCell>()
            .AddAttribute("FrameDelayBound",
                          "The bound L on the frame model's delay, which has no unit.",
                          DoubleValue(0.8),
                          UntilSealed(MakeDoubleAccessor(&FrameCell::m_delayBound)),
                          MakeDoubleChecker<double>(1e-9, 1e9));
    return tid;
}

Capacity
FrameCell::Configure()
{
    Capacity capacity;
    capacity.rb[DOWNLINK] = m_resourceBlocks;
    capacity.processing = 1;
    return capacity;
}

void
FrameCell::AddSlice(SliceId /* id */, Ptr<const Slice> slice)
{
    if (!slice->demand)
    {
        Fail("slice '",
             slice->name,
             "' has no Demand, which is the only load that the frame model takes; set one, or use "
             "the slot model");
    }
    slice->demand->SetStepDuration(GetFrameDuration());
    m_laws.push_back(slice->demand);
    m_demands.push_back(0);
}

double
FrameCell::GetDelayBound(const Slice& /* slice */) const
{
    return m_delayBound;
}

void
FrameCell::BeginFrame(const CellState& /* state */)
{
}

void
FrameCell::EndFrame(CellState& state)
{
    // Absent slices draw too, so that a slice's demand does not depend on when it is admitted.
    for (std::size_t id = 0; id < m_laws.size(); ++id)
    {
        m_demands[id] = m_laws[id]->DrawWhole(state.frame);
    }
    for (auto& s : state.slices)
    {
        s.report = FrameReport(m_demands[s.id],
                               s.quota.amount[DOWNLINK_RB],
                               s.quota.amount[PROCESSING],
                               m_delayBound);
    }
}

} // namespace ns3::slicing
