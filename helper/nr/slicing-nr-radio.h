// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_NR_RADIO_H
#define SLICING_NR_RADIO_H

#include "ns3/cc-bwp-helper.h"
#include "ns3/nr-epc-helper.h"
#include "ns3/nr-helper.h"
#include "ns3/slicing-gnb.h"
#include "ns3/slicing-scenario.h"

#include <deque>

namespace ns3::slicing
{

/// Translates the radio of a scenario into the settings, channels and devices of 5G-LENA.
class NrRadio
{
  public:
    /// \param twin the same cell on the other models, configured
    NrRadio(const Scenario& scenario, Ptr<Gnb> twin, Ptr<NrEpcHelper> epc);
    ~NrRadio();

    Ptr<NetDevice> InstallGnb(Ptr<Node> node);
    Ptr<NetDevice> InstallUe(Ptr<Node> node);

    /// Tells a UE that has connected the power against which it measures its path loss.
    void StartPowerControl(Ptr<NetDevice> ue) const;

    /// \return the bandwidth part that carries each direction
    PerDirection<uint8_t> GetParts() const;

    NrHelper& GetHelper() const
    {
        return *m_nr;
    }

  private:
    void ConfigurePhy();
    void ConfigureScheduler(const Scenario& scenario);
    void AddBandwidthParts();
    void AddFading(const BandwidthPartInfo& part) const;
    /// Gives a PHY its receive antennas, if its bandwidth part carries data towards it.
    void SetAntennas(const NrPhy& phy, uint8_t part, Direction received) const;

    Ptr<Gnb> m_twin;
    Ptr<NrHelper> m_nr;
    PerDirection<bool> m_used{}; //!< some slice has traffic in the direction
    bool m_fading;
    std::deque<BandwidthPartInfoPtr> m_parts;
};

} // namespace ns3::slicing

#endif // SLICING_NR_RADIO_H
