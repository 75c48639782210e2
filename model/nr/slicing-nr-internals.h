// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_NR_INTERNALS_H
#define SLICING_NR_INTERNALS_H

// All that the module needs of 5G-LENA beyond its public and virtual interfaces. cmake/nr.cmake
// looks for each in 5G-LENA's headers.

namespace ns3
{
class NrMacSapUser;
class NrRlc;
} // namespace ns3

namespace ns3::slicing
{

/**
 * 5G-LENA numbers its preambles from one counter for the whole process. Where that wraps, UEs get
 * their RNTIs in another order, and so break ties differently in a later simulation. This sets the
 * counter back, in a release that has it.
 */
void RestartNrPreambles();

/**
 * Makes an RLC show the MAC another NrMacSapUser, which it then owns. The RRC makes the RLC and
 * takes no subclass, so there is no other way to learn of a transmission opportunity before it.
 * \return the former one, which the caller now owns
 */
NrMacSapUser* ExchangeMacSapUser(NrRlc& rlc, NrMacSapUser* user);

} // namespace ns3::slicing

#endif // SLICING_NR_INTERNALS_H
