// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PACKING_H
#define SLICING_PACKING_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ns3::slicing
{

/// A number of units of each of two resources. With one resource, `second` stays 0.
struct Amount
{
    uint32_t first{0};
    uint32_t second{0};
};

/**
 * Divides units among slices so that the sum of their values is highest, exactly, by dynamic
 * programming. Values may have any shape; units that add nothing stay unallocated. It keeps its
 * memory from one use to the next.
 */
class Packing
{
  public:
    /// An amount that is worth more to a slice than the next smaller ones. No other is ever needed.
    struct Option
    {
        Amount amount;
        double value;
    };

    /**
     * Starts a problem in which all values are 0.
     * \param capacity what there is to divide
     */
    void Reset(std::size_t slices, Amount capacity);

    /// \return the slice's values for 0 to capacity.first units, given so many of the second
    double* Values(std::size_t slice, uint32_t second = 0);

    /**
     * The time grows with the square of each capacity, unless the problem is the last one again.
     * \return each slice's amount
     */
    const std::vector<Amount>& Solve();

  private:
    struct Part
    {
        std::vector<Option> options; //!< by rising second amount, then first
        uint32_t most;               //!< the largest first amount among them
    };

    void ListOptions(std::size_t slice);

    /// \return the best sums of the earlier slices, within 0 to capacity.first units
    double* Sums(std::size_t slice, uint32_t second);

    /// Works out a slice's Sums from `least` units on. More than `most` add nothing.
    void FillSums(std::size_t slice, uint32_t least, uint32_t most);

    Amount Choose(std::size_t slice, Amount left);

    Amount m_capacity;
    std::size_t m_width{0};
    std::size_t m_rows{0};
    std::vector<double> m_values;
    std::vector<double> m_solved; //!< the values that m_amounts are for
    std::vector<double> m_sums;
    std::vector<Part> m_parts;
    std::vector<Amount> m_amounts;
};

} // namespace ns3::slicing

#endif // SLICING_PACKING_H
