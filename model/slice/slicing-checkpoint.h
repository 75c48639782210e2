// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CHECKPOINT_H
#define SLICING_CHECKPOINT_H

#include "ns3/object.h"
#include "ns3/slicing-archive.h"
#include "ns3/slicing-output-files.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace ns3::slicing
{

/**
 * Writes the content after a header with the format version and a checksum, and closes the file.
 * \param save gives the content, which begins with the name of the agent's type
 */
void WriteCheckpoint(OutputFile& out, const std::function<void(Archive&)>& save);

/// \return the content. The Error for a file that is not a sound checkpoint gives the cause alone.
std::string ReadCheckpoint(const std::string& file);

using AttributeTexts = std::map<std::string, std::string>;

/// \return the attributes that hold plain values, as text that loses no digit
AttributeTexts GetAttributeTexts(const Object& object);

/**
 * Gives saved values to the attributes that are at their defaults and not `chosen`. The others keep
 * their values, but one of the `shaping` attributes that differs is an Error, and then nothing is
 * set.
 */
void RestoreAttributes(Object& object,
                       const AttributeTexts& saved,
                       const std::set<std::string>& chosen,
                       const std::vector<std::string>& shaping);

} // namespace ns3::slicing

#endif // SLICING_CHECKPOINT_H
