// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-nr-internals.h"

#include "ns3/nr-rlc.h"
#include "ns3/nr-ue-mac.h"

#include <utility>

namespace ns3::slicing
{

namespace
{

/// Names what NrRlc shows only to its subclasses.
struct RlcMembers : NrRlc
{
    using NrRlc::m_macSapUser;
};

#ifdef SLICING_NR_PREAMBLE_COUNTER
uint8_t& GetPreambleCounter();

/// The counter is private, and only an explicit instantiation may name it.
template <uint8_t* counter>
struct PreambleCounter
{
    friend uint8_t& GetPreambleCounter()
    {
        return *counter;
    }
};

template struct PreambleCounter<&NrUeMac::g_raPreambleId>;
#endif

} // namespace

void
RestartNrPreambles()
{
#ifdef SLICING_NR_PREAMBLE_COUNTER
    GetPreambleCounter() = 0;
#endif
}

NrMacSapUser*
ExchangeMacSapUser(NrRlc& rlc, NrMacSapUser* user)
{
    return std::exchange(rlc.*&RlcMembers::m_macSapUser, user);
}

} // namespace ns3::slicing
