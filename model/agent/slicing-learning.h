// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LEARNING_H
#define SLICING_LEARNING_H

#include "ns3/slicing-archive.h"
#include "ns3/slicing-learn.h"

namespace ns3::slicing
{

/**
 * Loads libslicing-learn on the first call: the file that the environment variable
 * SLICING_LEARN_LIBRARY names, or else the one beside the module's library.
 * \return the library; throws an Error if there is none
 */
const learn::Library& GetLearnLibrary();

/**
 * Names a function to call before the library is loaded. A host that has a LibTorch of its own,
 * such as Python, throws from it to keep a second one out of the process.
 */
void SetLearnLibraryGuard(void (*guard)());

/**
 * Names a function that is handed each update of the library's networks, and runs it. Python lets
 * go of its global lock there, without which PyTorch refuses to compute a gradient.
 */
void SetAutogradRunner(void (*runner)(const std::function<void()>& update));

/// Runs an update through that function, or directly if none was named.
void RunAutograd(const std::function<void()>& update);

/// \return whether the library's file exists, as it does in a build with LibTorch
bool HasLearnLibrary();

/// Saves or loads a network or a learner. To be loaded, it must have the sizes of the saved one.
void SerializeState(Archive& archive, learn::Stateful& object);

/// \return the layer sizes in text such as "75,75" \param attribute the text's name in messages
std::vector<uint32_t> ParseLayers(const std::string& attribute, const std::string& text);

} // namespace ns3::slicing

#endif // SLICING_LEARNING_H
