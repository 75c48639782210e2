// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CSV_LAYOUT_H
#define SLICING_CSV_LAYOUT_H

#include <string>
#include <string_view>
#include <vector>

namespace ns3::slicing
{

/// What a user says of a table's file, beside the columns that are wanted.
struct CsvOptions
{
    char delimiter{0};    //!< 0 to take the one that yields the columns
    bool numbered{false}; //!< a name that is a whole number is a column's place, from 1
    bool allowsMissing{
        false}; //!< the caller fills in missing values, so a cut last row is left out
};

/// Where the wanted columns are in a file.
struct CsvLayout
{
    static constexpr std::size_t MAX_TITLE_ROWS = 100;

    /**
     * Throws an Error unless each column is there, once.
     * \param names one empty name stands for a file of bare numbers
     */
    CsvLayout(const std::string& file, const std::vector<std::string>& names, CsvOptions options);

    char delimiter{'\t'};
    std::size_t width{1};            //!< the fields of a row
    std::size_t headerLine{0};       //!< of the last row above the data; 0 if there is none
    std::size_t textRows{0};         //!< those above the data, if no column is picked by its name
    std::vector<std::size_t> fields; //!< of each wanted column, from 0
};

/// \return whether a cell is empty, or holds one of the usual marks for a missing value
bool IsMissingValue(std::string_view cell);

/// \return whether a cell is a finite number, with a decimal point or comma
bool IsNumberText(std::string_view cell);

} // namespace ns3::slicing

#endif // SLICING_CSV_LAYOUT_H
