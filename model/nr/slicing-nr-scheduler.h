// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_NR_SCHEDULER_H
#define SLICING_NR_SCHEDULER_H

#include "ns3/nr-mac-scheduler-ns3.h"
#include "ns3/slicing-hosted-cell.h"

namespace ns3::slicing
{

/**
 * What the schedulers ns3::slicing::NrOfdmaRR, NrOfdmaPF and NrOfdmaQos add to those of 5G-LENA:
 * they take a UE out of the running when its slice has had its RBs. Without a cell, they are the
 * stock schedulers.
 */
class NrSlicer
{
  public:
    virtual ~NrSlicer() = default;

    /// \return the slicing scheduler that is built on NrMacSchedulerOfdmaRR, PF or Qos
    static TypeId GetSchedulerType(const std::string& kind);

    /// Puts one direction of this bandwidth part under a cell's quotas.
    void Serve(Ptr<HostedCell> cell, Direction direction);

    /// Notes that a UE has a data bearer. \param ue null if it is in no slice
    void Bind(uint16_t rnti, HostedUe* ue);

    /// \return the transport block of a UE at its present MCS, or 0 if the UE is gone
    uint32_t GetBlockBytes(uint16_t rnti, Direction direction, uint32_t rbSymbols) const;

    /// \return the uplink backlog that a UE has reported
    uint64_t GetReportedBytes(uint16_t rnti) const;

  protected:
    using Active = NrMacSchedulerNs3::ActiveUeMap;
    using Symbols = NrMacSchedulerNs3::BeamSymbolMap;
    using Candidates = std::vector<NrMacSchedulerNs3::UePtrAndBufferReq>;

    void AddUe(const UePtr& info);
    void BeginSlot(Direction direction, uint32_t band);
    void BookRepeats(uint32_t symbols, const SlotAllocInfo& slot);
    /// \param assign the stock scheduler's assignment
    Symbols Assign(uint32_t symbols,
                   const Active& active,
                   const std::function<Symbols(const Active&)>& assign);
    /// Removes the UEs that may have no more, and gives the others their real backlog.
    void Filter(Candidates& candidates);
    void Book(const DciInfoElementTdma& dci);

    Ptr<HostedCell> m_cell;
    uint32_t m_beamSymbols{0};

  private:
    struct Known
    {
        std::weak_ptr<NrMacSchedulerUeInfo> info;
        HostedUe* ue{nullptr};
        bool hasBearer{false};
    };

    uint32_t GetNeed(uint16_t rnti, uint32_t bytes, uint32_t symbols) const;

    PerDirection<bool> m_serves{};
    std::map<uint16_t, Known> m_ues; //!< by RNTI

    Direction m_direction{DOWNLINK};
    uint32_t m_band{0};
    Candidates m_candidates;
    std::vector<HostedCell::Contender> m_contenders;    //!< in the order of m_candidates
    std::unordered_map<uint16_t, std::size_t> m_places; //!< in those two, by RNTI
};

} // namespace ns3::slicing

#endif // SLICING_NR_SCHEDULER_H
