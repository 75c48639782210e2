// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_RANDOM_CELL_H
#define SLICING_RANDOM_CELL_H

#include <cstdint>
#include <string>

namespace ns3::slicing
{

/// Random cells from 1 are for tests, those from this number for validation,
constexpr uint64_t FIRST_VALIDATION_CELL = 201;
/// and those from this one for training.
constexpr uint64_t FIRST_TRAINING_CELL = 1000;

/// \return the TOML of the scenario `random-NUMBER`, which is the same on any machine and RngRun
std::string DescribeRandomCell(uint64_t number);

} // namespace ns3::slicing

#endif // SLICING_RANDOM_CELL_H
