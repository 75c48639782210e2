// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LAW_H
#define SLICING_LAW_H

#include "ns3/nstime.h"
#include "ns3/object.h"
#include "ns3/slicing-random.h"

#include <limits>
#include <string>
#include <vector>

namespace ns3::slicing
{

/// The chance that belongs to one user of a shared Law.
struct Dice
{
    explicit Dice(uint64_t seed = 0)
        : owner(seed),
          random(seed)
    {
    }

    uint64_t owner; //!< tells this user from the others
    Random random;
};

/// A sequence of numbers, random or recorded: demands, sizes, gaps or SINRs.
class Law : public Object
{
  public:
    /// The values that a quantity can take.
    struct Range
    {
        double lowest;
        double highest;
        const char* quantity;  //!< as in "a CQI"
        bool isSeconds{false}; //!< so draws of whole numbers are too coarse for a small mean

        bool Contains(double value) const
        {
            return value >= lowest && value <= highest;
        }

        /// \return the end of a message about a value outside it, from "is" on
        std::string Explain() const;
    };

    static constexpr Range AMOUNT{0,
                                  std::numeric_limits<double>::max(),
                                  "a demand or a size",
                                  false};

    static TypeId GetTypeId();

    /// Reads any files and checks the attributes, so that bad input is an Error before a run
    /// begins.
    virtual void Validate();

    /// As Validate, but a mean or a recorded value outside the range is an Error too.
    virtual void ValidateRange(const Range& range);

    /// Says how long a step lasts, before the first draw. A trace with time stamps needs to know.
    virtual void SetStepDuration(Time duration);

    /**
     * \param step the caller's place in the sequence, from 0. The caller keeps it, so that many
     *             callers can share one trace. A law that is the same at every step ignores it.
     */
    virtual double Draw(uint64_t step) = 0;

    /**
     * As Draw, with the caller's own dice, so that its numbers do not depend on what other callers
     * draw, or when. A law that does not override this uses its own stream.
     */
    virtual double Roll(uint64_t step, Dice& dice);

    /// \return whether Roll takes all its chance from the dice, so that steps may be left out
    virtual bool UsesDice() const;

    /// \return true if it is certain that every draw is 0
    virtual bool IsZero() const;

    /// \return Draw(step) as a demand: rounded to the nearest whole number, and never below 0
    double DrawWhole(uint64_t step);

    /**
     * \return the chance that DrawWhole(step) is 0, 1, 2 and so on; empty if that is not known
     *         without knowing the draw, as for a trace
     */
    virtual std::vector<double> GetProbabilities(uint64_t step) const;

    /// \return a number that is equal for two steps if GetProbabilities is
    virtual uint64_t GetEpoch(uint64_t step) const;

    /// \return the number of streams used, starting at the given one
    virtual int64_t AssignStreams(int64_t stream) = 0;
};

} // namespace ns3::slicing

#endif // SLICING_LAW_H
