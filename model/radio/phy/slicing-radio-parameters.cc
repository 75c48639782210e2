// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-radio-parameters.h"

#include "slicing-nr-tables.h"

#include "ns3/slicing-error.h"

#include <algorithm>

namespace ns3::slicing
{

void
RadioParameters::Validate() const
{
    if (const auto count = static_cast<int32_t>(GetMcsTable(mcsTable).size());
        std::max(mcs, referenceMcs) >= count)
    {
        Fail("McsTable ", mcsTable, " ends at MCS ", count - 1);
    }
    if (bler < 0 && bler != -1)
    {
        Fail("Bler is a probability from 0 to 1, or -1 to take it from the SINR");
    }
}

uint32_t
RadioParameters::GetReferenceMcs() const
{
    const int32_t given = referenceMcs >= 0 ? referenceMcs : mcs;
    return given >= 0 ? given : static_cast<uint32_t>(GetMcsTable(mcsTable).size()) - 1;
}

} // namespace ns3::slicing
