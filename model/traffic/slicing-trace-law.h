// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TRACE_LAW_H
#define SLICING_TRACE_LAW_H

#include "slicing-seeded-law.h"

#include "ns3/slicing-sealed.h"

#include <memory>

namespace ns3::slicing
{

/// A column of a CSV file, a row at a time, repeating.
class TraceLaw : public SeededLaw, public Sealed
{
  public:
    static TypeId GetTypeId();

    void Validate() override;
    void ValidateRange(const Range& range) override;
    double Roll(uint64_t step, Dice& dice) override;
    bool IsZero() const override;

  private:
    struct Column;

    std::string m_file;
    std::string m_columnName;
    double m_scale{};
    uint64_t m_skipRows{};
    uint64_t m_offset{};
    uint64_t m_stepsPerRow{};
    bool m_randomStart{};

    std::shared_ptr<const Column> m_column;
};

} // namespace ns3::slicing

#endif // SLICING_TRACE_LAW_H
