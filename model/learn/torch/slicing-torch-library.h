// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TORCH_LIBRARY_H
#define SLICING_TORCH_LIBRARY_H

#include "../slicing-learn.h"

namespace ns3::slicing::learn
{

/// The network and the script define the functions that make them.
class TorchLibrary final : public Library
{
  public:
    std::unique_ptr<Network> MakeNetwork(const Shape& shape, uint64_t seed) const override;
    std::unique_ptr<Script> LoadScript(const char* file) const override;
};

} // namespace ns3::slicing::learn

#endif // SLICING_TORCH_LIBRARY_H
