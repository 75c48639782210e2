// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TRACE_LAW_H
#define SLICING_TRACE_LAW_H

#include "slicing-seeded-law.h"
#include "slicing-trace-data.h"

#include "ns3/slicing-sealed.h"

#include <memory>

namespace ns3::slicing
{

/// A column of a text file, a row at a time or by its time stamps, repeating.
class TraceLaw : public SeededLaw, public Sealed
{
  public:
    static TypeId GetTypeId();

    void Validate() override;
    void ValidateRange(const Range& range) override;
    void SetStepDuration(Time duration) override;
    double Roll(uint64_t step, Dice& dice) override;
    bool IsZero() const override;

  private:
    void CheckAttributes() const;
    /// Throws an Error that names the first of the file's values that fails a test, if one does.
    void CheckValues(const std::function<bool(double)>& test, const std::string& cause) const;
    /// \return a value of the file, as it is drawn
    double Convert(double value) const;

    std::string m_file;
    TraceFormat m_format;
    double m_scale{};
    bool m_toDecibels{};
    uint64_t m_offset{};
    uint64_t m_stepsPerRow{};
    bool m_randomStart{};

    Nanos m_stepDuration{0};
    std::shared_ptr<const TraceData> m_data;
};

} // namespace ns3::slicing

#endif // SLICING_TRACE_LAW_H
