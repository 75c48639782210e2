// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_COMPAT_H
#define SLICING_COMPAT_H

// Every difference between the supported ns-3 releases is handled in this file.

#include "ns3/attribute-accessor-helper.h"
#include "ns3/enum.h"

namespace ns3::slicing
{

/// EnumValue, which is a template from ns-3.41 on.
template <typename T>
using ChoiceValue = decltype(EnumValue(T{}));

/// MakeEnumAccessor, which needs the enumeration's type from ns-3.41 on.
template <typename T, typename Member>
Ptr<const AttributeAccessor>
MakeChoiceAccessor(Member member)
{
    return MakeAccessorHelper<ChoiceValue<T>>(member);
}

} // namespace ns3::slicing

#endif // SLICING_COMPAT_H
