// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SEALED_H
#define SLICING_SEALED_H

#include "ns3/attribute.h"

namespace ns3::slicing
{

/**
 * A base for objects that read some of their attributes only once. Changing one of those later
 * would have no effect, or half of it, so it throws an Error.
 */
class Sealed
{
  public:
    /// \param moment ends the advice "set it before ..."
    void Seal(const char* moment) const
    {
        m_moment = moment;
        ++m_seals;
    }

    /// Takes back one call to Seal.
    void Unseal() const
    {
        --m_seals;
    }

    /// \return null unless it is sealed
    const char* GetSealMoment() const
    {
        return m_seals > 0 ? m_moment : nullptr;
    }

  private:
    mutable const char* m_moment{nullptr};
    mutable uint64_t m_seals{0};
};

/**
 * Wraps the accessor of an attribute of a Sealed object. That then takes only the value that it
 * has, to the digits that ns-3 prints, and throws for any other, also from the FailSafe setters.
 */
Ptr<const AttributeAccessor> UntilSealed(Ptr<const AttributeAccessor> accessor);

} // namespace ns3::slicing

#endif // SLICING_SEALED_H
