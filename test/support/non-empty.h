// SPDX-License-Identifier: GPL-2.0-only

#ifndef NON_EMPTY_H
#define NON_EMPTY_H

#include <gtest/gtest.h>

namespace ns3::slicing
{

/// \return a list to loop over. An empty one fails the test, since the loop would assert nothing.
template <typename List>
List
NonEmpty(List&& list)
{
    EXPECT_FALSE(list.empty()) << "a loop has nothing to check";
    return std::forward<List>(list);
}

} // namespace ns3::slicing

#endif // NON_EMPTY_H
