// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_QOE_METER_H
#define SLICING_QOE_METER_H

#include "slicing-report.h"
#include "slicing-source.h"

#include "ns3/data-rate.h"

#include <deque>
#include <string>
#include <utility>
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

    /// Throws an Error for a target that none of these kinds of QoeCounts can be judged by.
    void CheckMeasured(unsigned kinds, const std::string& slice) const;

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

    bool Has(Ptr<const Source> source) const;

    /// Gives a source that it has to another meter, with what is yet to be reported of it.
    void HandOver(Ptr<const Source> source, QoeMeter& target);

    /// \return the kinds of QoeCounts that its sources have measured
    unsigned GetKinds() const;

    /**
     * Fills in the report of a frame that has ended, unless there has never been a source.
     * \param sla null if there is none
     */
    void Report(Time now, const QoeSla* sla, LinkReport& report);

  private:
    struct Followed
    {
        Ptr<const Source> source;
        QoeCounts reported;
    };

    std::vector<Followed>::const_iterator Find(Ptr<const Source> source) const;

    std::vector<Followed> m_sources;
    unsigned m_kinds{0};
    QoeCounts m_sums;
    /// The sums at some earlier times. The first is where the SLA's window begins.
    std::deque<std::pair<Time, QoeCounts>> m_marks{{Time(), QoeCounts()}};
};

} // namespace ns3::slicing

#endif // SLICING_QOE_METER_H
