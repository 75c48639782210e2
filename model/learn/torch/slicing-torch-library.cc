// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-torch-library.h"

#include "../network/slicing-network.h"

namespace ns3::slicing::learn
{

std::unique_ptr<Network>
TorchLibrary::MakeNetwork(const Shape& shape, uint64_t seed) const
{
    return std::make_unique<FlatNetwork>(shape, seed);
}

const Library*
SlicingLearnLibrary(uint32_t version)
{
    static const TorchLibrary library;
    UseOneThread();
    return version == Library::VERSION ? &library : nullptr;
}

} // namespace ns3::slicing::learn
