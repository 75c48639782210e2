// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ue-scheduler.h"

#include "ns3/pointer.h"
#include "ns3/slicing-type-names.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(UeScheduler);

namespace
{

class SchedulerValue : public PointerValue
{
  public:
    bool DeserializeFromString(std::string text, Ptr<const AttributeChecker> checker) override
    {
        const std::string name = text.substr(0, text.find('['));
        text.replace(0, name.size(), FindType(UeScheduler::GetTypeId(), name).GetName());
        return PointerValue::DeserializeFromString(text, checker);
    }
};

class SchedulerChecker : public internal::PointerChecker<UeScheduler>
{
    Ptr<AttributeValue> Create() const override
    {
        return ns3::Create<SchedulerValue>();
    }
};

} // namespace

TypeId
UeScheduler::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::UeScheduler").SetParent<Object>().SetGroupName("Slicing");
    return tid;
}

bool
UeScheduler::RanksEachRb() const
{
    return false;
}

bool
UeScheduler::KeepsOrder() const
{
    return false;
}

Ptr<const AttributeChecker>
MakeUeSchedulerChecker()
{
    return Create<SchedulerChecker>();
}

} // namespace ns3::slicing
