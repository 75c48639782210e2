// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SOURCE_GROUP_H
#define SLICING_SOURCE_GROUP_H

#include "ns3/slicing-source.h"

namespace ns3::slicing
{

/**
 * Ties together the copies of one source that a group of UEs get: their users arrive in one Poisson
 * process, and the two directions of a capture share their shift.
 */
class SourceGroup
{
  public:
    explicit SourceGroup(uint32_t ues);

    /// Adds the source of the next UE. \return that source
    Ptr<Source> Add(Ptr<Source> source);
    /// Adds the other direction of the UE that was added last. \return that source
    Ptr<Source> AddReverse(Ptr<Source> source);

  private:
    void Join(Ptr<Source> source) const;

    uint32_t m_ues;
    uint32_t m_added{0};
    Ptr<Source> m_first;
    Ptr<Source> m_last;
};

} // namespace ns3::slicing

#endif // SLICING_SOURCE_GROUP_H
