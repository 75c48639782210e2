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
    if (miniSlotSymbols != 0 && miniSlotSymbols != 2 && miniSlotSymbols != 4 &&
        miniSlotSymbols != 7)
    {
        Fail("MiniSlotSymbols is 2, 4 or 7, or 0 for no mini-slots");
    }
    if (preemption && miniSlotSymbols == 0)
    {
        Fail("Preemption needs MiniSlotSymbols, since only a mini-slot is decided late enough to "
             "pre-empt");
    }
    if (channelAwareSharing && !rbgScheduling)
    {
        Fail("ChannelAwareSharing gives out RBGs, so it needs RbgScheduling");
    }
}

uint32_t
RadioParameters::GetRbgSize(uint32_t band) const
{
    if (rbgSize * MAX_RBGS < band && rbgSize > 0)
    {
        Fail("RbgSize ", rbgSize, " makes more than ", MAX_RBGS, " RBGs of ", band, " RBs");
    }
    // Configuration 1 of TS 38.214 table 5.1.2.2.1-1.
    const uint32_t standard = band <= 36 ? 2 : band <= 72 ? 4 : band <= 144 ? 8 : 16;
    return std::min(band, rbgSize > 0 ? rbgSize : standard);
}

uint32_t
RadioParameters::GetReferenceMcs() const
{
    const int32_t given = referenceMcs >= 0 ? referenceMcs : mcs;
    return given >= 0 ? given : static_cast<uint32_t>(GetMcsTable(mcsTable).size()) - 1;
}

} // namespace ns3::slicing
