// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ADMISSION_H
#define SLICING_ADMISSION_H

#include "slicing-state.h"

namespace ns3::slicing
{

/**
 * Decides whether a slice may enter a cell. This class admits every slice that it is asked about,
 * which the controller does only if all minimums can still be met. A subclass can be stricter.
 */
class AdmissionControl : public Object
{
  public:
    static TypeId GetTypeId();

    /// \param state the cell with the slices that are active now
    virtual bool Admit(const Slice& candidate, const CellState& state);
};

} // namespace ns3::slicing

#endif // SLICING_ADMISSION_H
