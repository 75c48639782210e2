// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_OBSERVATION_H
#define SLICING_OBSERVATION_H

#include "ns3/slicing-fields.h"

namespace ns3::slicing
{

/// The columns of an observation: first those of the slice, then those of each direction.
const std::vector<std::string>& GetObservationColumns();

/**
 * Encodes a cell as a matrix, stored row by row, of values from 0 to 1. Row i is the slice with id
 * i, and all zeros unless that is active. An id beyond the rows is an Error.
 * \param observation room for maxSlices times GetObservationColumns().size() values
 */
void EncodeObservation(const CellState& state, uint32_t maxSlices, float* observation);

/**
 * The same with raw values: a row is 1, to say that the slice is active, and then the fields. What
 * was not measured is 0.
 * \param observation room for maxSlices times one more than the fields
 */
void EncodeFields(const CellState& state,
                  uint32_t maxSlices,
                  const std::vector<const SliceField*>& fields,
                  float* observation);

/**
 * Decodes a continuous action: for each of the first 1 to 5 resources, in the order of Resource,
 * maxSlices shares of the cell's capacity. Finite shares are clipped to [0, 1], and those of absent
 * slices ignored. ActionTable decodes discrete actions.
 */
Allocation DecodeShares(const CellState& state,
                        uint32_t maxSlices,
                        const std::vector<double>& shares);

} // namespace ns3::slicing

#endif // SLICING_OBSERVATION_H
