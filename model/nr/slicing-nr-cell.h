// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_NR_CELL_H
#define SLICING_NR_CELL_H

#include "ns3/net-device.h"
#include "ns3/slicing-hosted-cell.h"

#include <functional>
#include <map>
#include <memory>

namespace ns3
{
class NrGnbNetDevice;
}

namespace ns3::slicing
{

class NrSlicer;

/// The cell of the `nr` model: a gNB of 5G-LENA whose scheduler is one of NrSlicer's.
class NrCell : public HostedCell
{
  public:
    static TypeId GetTypeId();
    NrCell();
    ~NrCell() override;

    /**
     * Slices a gNB. Call it before the cell is given to a controller.
     * \param parts the bandwidth part that carries each direction; the gNB must have no other
     */
    void SetGnb(Ptr<NetDevice> device, PerDirection<uint8_t> parts = {});

    /// Puts a UE that is to attach to this gNB in a slice. Call it before FlowMonitor is installed.
    HostedUe& Join(Ptr<NetDevice> device, const std::string& slice);

    /// Sets what is called when a UE of a slice has its first data bearer at both ends.
    void SetConnectCallback(std::function<void(const HostedUe&)> connected);

  protected:
    void DoDispose() override;

  private:
    struct Member;

    struct Part
    {
        NrSlicer* slicer;
        uint32_t rbs;
        double symbols; //!< for data, in the mean slot that carries the direction
    };

    void WatchBearers(uint16_t cellId, uint16_t rnti);
    void TapGnbEnd(uint64_t imsi, uint16_t cellId, uint16_t rnti, uint8_t channel);
    void TapUeEnd(uint64_t imsi, uint16_t cellId, uint16_t rnti, uint8_t bearer);
    /// Taps the bearers of an object that has a DataRadioBearerMap.
    void TapAll(Member& member, const Object& rrc, Direction sending);

    Ptr<NrGnbNetDevice> m_gnb;
    PerDirection<Part> m_parts{};
    std::map<uint64_t, std::unique_ptr<Member>> m_members; //!< by IMSI
    std::function<void(const HostedUe&)> m_connected;
};

} // namespace ns3::slicing

#endif // SLICING_NR_CELL_H
