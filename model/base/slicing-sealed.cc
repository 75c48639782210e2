// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-sealed.h"

#include "slicing-error.h"

#include "ns3/object-base.h"

namespace ns3::slicing
{

namespace
{

class SealedAccessor : public AttributeAccessor
{
  public:
    explicit SealedAccessor(Ptr<const AttributeAccessor> open)
        : m_open(open)
    {
    }

    bool Set(ObjectBase* object, const AttributeValue& value) const override
    {
        const char* moment = dynamic_cast<const Sealed&>(*object).GetSealMoment();
        if (!moment)
        {
            return m_open->Set(object, value);
        }
        // ConfigStore sets every attribute, most of them to what they are.
        const auto attribute = Describe(object->GetInstanceTypeId());
        const auto present = attribute.checker->Create();
        m_open->Get(object, *present);
        if (present->SerializeToString(attribute.checker) !=
            value.SerializeToString(attribute.checker))
        {
            Fail(attribute.name,
                 " of this ",
                 object->GetInstanceTypeId().GetName(),
                 " can no longer change; set it before ",
                 moment);
        }
        return true;
    }

    bool Get(const ObjectBase* object, AttributeValue& value) const override
    {
        return m_open->Get(object, value);
    }

    bool HasGetter() const override
    {
        return m_open->HasGetter();
    }

    bool HasSetter() const override
    {
        return m_open->HasSetter();
    }

  private:
    /// \return the attribute that this is the accessor of
    TypeId::AttributeInformation Describe(TypeId type) const
    {
        for (std::size_t i = 0; i < type.GetAttributeN(); ++i)
        {
            if (PeekPointer(type.GetAttribute(i).accessor) == this)
            {
                return type.GetAttribute(i);
            }
        }
        return Describe(type.GetParent());
    }

    Ptr<const AttributeAccessor> m_open;
};

} // namespace

Ptr<const AttributeAccessor>
UntilSealed(Ptr<const AttributeAccessor> accessor)
{
    return Create<SealedAccessor>(accessor);
}

} // namespace ns3::slicing
