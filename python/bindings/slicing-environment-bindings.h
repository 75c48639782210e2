// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ENVIRONMENT_BINDINGS_H
#define SLICING_ENVIRONMENT_BINDINGS_H

#include <pybind11/pybind11.h>

namespace ns3::slicing
{

/// Adds Environment, Channel, Stepper and their constants.
void BindEnvironment(pybind11::module_& module);

} // namespace ns3::slicing

#endif // SLICING_ENVIRONMENT_BINDINGS_H
