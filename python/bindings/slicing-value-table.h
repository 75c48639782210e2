// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_VALUE_TABLE_H
#define SLICING_VALUE_TABLE_H

#include "slicing-environment-options.h"

#include "ns3/slicing-fields.h"

namespace ns3::slicing
{

/// Where a member's values go: field by field, for each cell and row, and for each UE.
struct ValueArrays
{
    double* slices;
    double* ues;
};

/// The fields that an environment was asked for. What is absent has 0.
class ValueTable
{
  public:
    /// Throws an Error for a name that is not among ListNames.
    ValueTable(const std::vector<std::string>& names, const ScenarioShape& shape);

    /// \return all names, with `ue_` in front of a UE's, or only those that frames.csv always has
    static std::vector<std::string> ListNames(bool standardOnly);

    const std::vector<std::string>& GetSliceNames() const
    {
        return m_sliceNames;
    }

    const std::vector<std::string>& GetUeNames() const
    {
        return m_ueNames;
    }

    bool NeedsUeReports() const
    {
        return m_needsUeReports;
    }

    void Fill(const std::vector<const CellState*>& cells, const ValueArrays& arrays) const;

    /// Fills in which slices ask for admission, which is known only for the next frame.
    void FillAsking(const std::vector<const CellState*>& cells, const ValueArrays& arrays) const;

  private:
    struct UeColumn
    {
        decltype(UeField::get) get;
        bool adds; //!< over the cells that served the UE in a frame
    };

    void FillUes(const std::vector<const CellState*>& cells, double* values) const;

    const std::size_t m_rows;
    const std::size_t m_ues;
    std::vector<std::string> m_sliceNames;
    std::vector<std::string> m_ueNames;
    std::vector<decltype(SliceField::get)> m_sliceColumns;
    std::vector<UeColumn> m_ueColumns;
    std::optional<std::size_t> m_askingColumn;
    bool m_needsUeReports{false};
};

} // namespace ns3::slicing

#endif // SLICING_VALUE_TABLE_H
