// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_UE_BEARERS_H
#define SLICING_UE_BEARERS_H

#include "../../mac/entity/slicing-bearer.h"

#include "ns3/slicing-ue.h"

namespace ns3::slicing
{

inline Ue&
GetUeOf(const Bearer& bearer)
{
    return static_cast<Ue&>(bearer.channel->GetOwner());
}

template <typename Visit>
void
ForEachBearer(Ue& ue, Visit visit)
{
    for (uint32_t session = 0; session < ue.GetNSessions(); ++session)
    {
        for (auto direction : DIRECTIONS)
        {
            visit(ue.GetBearer(session, direction));
        }
    }
}

} // namespace ns3::slicing

#endif // SLICING_UE_BEARERS_H
