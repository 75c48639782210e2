// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-admission.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(AdmissionControl);

TypeId
AdmissionControl::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::AdmissionControl")
                            .SetParent<Object>()
                            .SetGroupName("Slicing")
                            .AddConstructor<AdmissionControl>();
    return tid;
}

bool
AdmissionControl::Admit(const Slice& /* candidate */, const CellState& /* state */)
{
    return true;
}

} // namespace ns3::slicing
