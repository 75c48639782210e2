// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_QOE_METER_H
#define SLICING_QOE_METER_H

#include "slicing-report.h"
#include "slicing-source.h"

#include "ns3/data-rate.h"

#include <deque>
#include <vector>

namespace ns3::slicing
{

/// What a slice's applications are promised, in each direction. GetTypeId describes the fields.
class QoeSla : public Object
{
  public:
    static TypeId GetTypeId();

    /// Adds the targets that a window's counts miss to the status of the packets' SLA.
    void Judge(const QoeCounts& counts, SlaStatus& status) const;

    double minFramesOnTime{};
    double minSatisfiedUsers{};
    Time maxFileTime;
    DataRate minFileRate;
    double maxStallTime{};
    Time window;
};

/// Sums up the QoE of a slice's sources in one direction, frame by frame.
class QoeMeter
{
  public:
    /// \param source one whose GetQoe is not null
    void Add(Ptr<const Source> source);

    /**
     * Fills in the report of a frame that has ended, unless there is no source.
     * \param sla null if there is none
     */
    void Report(Time now, const QoeSla* sla, LinkReport& report);

  private:
    std::vector<Ptr<const Source>> m_sources;
    QoeCounts m_reported;
    /// The sums at some earlier times. The first is where the SLA's window begins.
    std::deque<std::pair<Time, QoeCounts>> m_marks{{Time(), QoeCounts()}};
};

} // namespace ns3::slicing

#endif // SLICING_QOE_METER_H
