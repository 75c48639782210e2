// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-makers.h"
#include "slicing-network.h"

namespace ns3::slicing::learn
{

namespace
{

class TorchLibrary final : public Library
{
  public:
    std::unique_ptr<Network> MakeNetwork(const Shape& shape, uint64_t seed) const override
    {
        return std::make_unique<FlatNetwork>(shape, seed);
    }

    std::unique_ptr<Dqn> MakeDqn(const DqnSizes& sizes, uint64_t seed) const override
    {
        return learn::MakeDqn(sizes, seed);
    }

    std::unique_ptr<ActorCritic> MakeActorCritic(const Shape& actor,
                                                 const Shape& critic,
                                                 uint64_t seed) const override
    {
        return learn::MakeActorCritic(actor, critic, seed);
    }

    std::unique_ptr<Script> LoadScript(const char* file) const override
    {
        return learn::LoadScript(file);
    }
};

} // namespace

const Library*
SlicingLearnLibrary(uint32_t version)
{
    static const TorchLibrary library;
    UseOneThread();
    return version == Library::VERSION ? &library : nullptr;
}

} // namespace ns3::slicing::learn
