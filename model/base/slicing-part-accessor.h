// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PART_ACCESSOR_H
#define SLICING_PART_ACCESSOR_H

#include "ns3/attribute-accessor-helper.h"

namespace ns3::slicing
{

/**
 * Makes the accessor of an attribute that is kept in a member of a member, as in
 * `MakePartAccessor<DoubleValue>(&Gnb::m_parameters, &RadioParameters::txPower)`.
 */
template <typename Value, typename Owner, typename Part, typename Field>
Ptr<const AttributeAccessor>
MakePartAccessor(Part Owner::*part, Field Part::*field)
{
    class Accessor : public AccessorHelper<Owner, Value>
    {
      public:
        Accessor(Part Owner::*part, Field Part::*field)
            : m_part(part),
              m_field(field)
        {
        }

        bool HasGetter() const override
        {
            return true;
        }

        bool HasSetter() const override
        {
            return true;
        }

      private:
        bool DoSet(Owner* owner, const Value* value) const override
        {
            return value->GetAccessor(owner->*m_part.*m_field);
        }

        bool DoGet(const Owner* owner, Value* value) const override
        {
            value->Set(owner->*m_part.*m_field);
            return true;
        }

        Part Owner::*m_part;
        Field Part::*m_field;
    };

    return Create<Accessor>(part, field);
}

} // namespace ns3::slicing

#endif // SLICING_PART_ACCESSOR_H
