// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ERROR_H
#define SLICING_ERROR_H

#include <sstream>
#include <stdexcept>

namespace ns3::slicing
{

/// Bad input, or a run that cannot go on. The message names the place and the cause.
class Error : public std::runtime_error
{
  public:
    using std::runtime_error::runtime_error;
};

/// Throws an Error whose message is the arguments, streamed one after another.
template <typename... Parts>
[[noreturn]] void
Fail(const Parts&... parts)
{
    std::ostringstream message;
    (message << ... << parts);
    throw Error(message.str());
}

} // namespace ns3::slicing

#endif // SLICING_ERROR_H
