// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_MAKERS_H
#define SLICING_MAKERS_H

#include "api/slicing-learn.h"

namespace ns3::slicing::learn
{

std::unique_ptr<Dqn> MakeDqn(const DqnSizes& sizes, uint64_t seed);
std::unique_ptr<ActorCritic> MakeActorCritic(const Shape& actor,
                                             const Shape& critic,
                                             uint64_t seed);
std::unique_ptr<Script> LoadScript(const char* file);

} // namespace ns3::slicing::learn

#endif // SLICING_MAKERS_H
