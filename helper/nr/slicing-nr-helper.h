// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_NR_HELPER_H
#define SLICING_NR_HELPER_H

#include "ns3/net-device-container.h"
#include "ns3/slicing-cell-helper.h"
#include "ns3/slicing-nr-cell.h"

namespace ns3::slicing
{

/**
 * Adds slicing to a 5G-LENA script: give NrHelper the scheduler's type, add slices, and install on
 * the gNBs and UEs that NrHelper has made. All of its gNBs have the same slices.
 */
class NrSlicingHelper : public CellHelper
{
  public:
    NrSlicingHelper();

    /**
     * \param kind the stock OFDMA scheduler that orders the UEs of a slice: "RR", "PF" or "Qos"
     * \return the argument for NrHelper::SetSchedulerTypeId
     */
    static TypeId GetSchedulerType(const std::string& kind = "PF");

    /**
     * Slices each gNB, with a controller that starts with the simulation. Set the attributes of
     * their PHYs first.
     * \param parts the bandwidth parts of the downlink and of the uplink
     */
    void InstallGnbs(const NetDeviceContainer& gnbs, PerDirection<uint8_t> parts = {});

    /// Puts UEs in a slice. With several gNBs, attach the UEs first.
    void InstallUes(const NetDeviceContainer& ues, const std::string& slice) const;

  private:
    std::map<const NetDevice*, Ptr<NrCell>> m_cells; //!< by gNB
};

} // namespace ns3::slicing

#endif // SLICING_NR_HELPER_H
