// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-source.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(Source);

TypeId
Source::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::Source").SetParent<Object>().SetGroupName("Slicing");
    return tid;
}

void
Source::Validate()
{
}

std::string
Source::GetNote() const
{
    return {};
}

void
Source::NotifyDelivery(uint32_t /* id */, Nanos /* delay */)
{
}

void
Source::NotifyWithheld(uint32_t /* id */)
{
}

const QoeCounts*
Source::GetQoe() const
{
    return nullptr;
}

} // namespace ns3::slicing
