// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-nr-scheduler.h"

#include "ns3/log.h"
#include "ns3/nr-mac-scheduler-ofdma-pf.h"
#include "ns3/nr-mac-scheduler-ofdma-qos.h"
#include "ns3/nr-mac-scheduler-ofdma-rr.h"
#include "ns3/slicing-error.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ranges>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingNrScheduler");

namespace
{

/// 5G-LENA makes no block that is smaller.
constexpr PerDirection<uint32_t> SMALLEST_BLOCK{10, 12};

uint8_t
McsOf(const NrMacSchedulerUeInfo& info, Direction direction)
{
    return direction == DOWNLINK ? info.GetDlMcs() : info.m_ulMcs;
}

/// Hands the steps of a stock scheduler to an NrSlicer. Most of them are const in 5G-LENA.
template <typename Stock>
class Sliced : public Stock, public NrSlicer
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("ns3::slicing::Nr" + Stock::GetTypeId().GetName().substr(
                                                            std::strlen("ns3::NrMacScheduler")))
                                .template SetParent<Stock>()
                                .SetGroupName("Slicing")
                                .template AddConstructor<Sliced>();
        return tid;
    }

    void DoSchedDlTriggerReq(
        const NrMacSchedSapProvider::SchedDlTriggerReqParameters& slot) override
    {
        BeginSlot(DOWNLINK, Stock::GetBandwidthInRbg());
        Stock::DoSchedDlTriggerReq(slot);
    }

    void DoSchedUlTriggerReq(
        const NrMacSchedSapProvider::SchedUlTriggerReqParameters& slot) override
    {
        BeginSlot(UPLINK, Stock::GetBandwidthInRbg());
        Stock::DoSchedUlTriggerReq(slot);
    }

  protected:
    using Point = NrMacSchedulerNs3::PointInFTPlane;
    using Candidate = NrMacSchedulerNs3::UePtrAndBufferReq;
    using UeMap = std::unordered_map<uint16_t, UePtr>;
    using Dci = std::shared_ptr<DciInfoElementTdma>;

    void DoDispose() override
    {
        m_cell = nullptr;
        Stock::DoDispose();
    }

    UePtr CreateUeRepresentation(
        const NrMacCschedSapProvider::CschedUeConfigReqParameters& params) const override
    {
        auto info = Stock::CreateUeRepresentation(params);
        Self().AddUe(info);
        return info;
    }

    uint8_t ScheduleDlHarq(Point* start,
                           uint8_t symbols,
                           const NrMacSchedulerNs3::ActiveHarqMap& active,
                           const UeMap& ues,
                           std::vector<DlHarqInfo>* postponed,
                           const std::vector<DlHarqInfo>& feedback,
                           SlotAllocInfo* slot) const override
    {
        auto used = Stock::ScheduleDlHarq(start, symbols, active, ues, postponed, feedback, slot);
        Self().BookRepeats(symbols, *slot);
        return used;
    }

    uint8_t ScheduleUlHarq(Point* start,
                           uint8_t symbols,
                           const UeMap& ues,
                           std::vector<UlHarqInfo>* postponed,
                           const std::vector<UlHarqInfo>& feedback,
                           SlotAllocInfo* slot) const override
    {
        auto used = Stock::ScheduleUlHarq(start, symbols, ues, postponed, feedback, slot);
        Self().BookRepeats(symbols, *slot);
        return used;
    }

    Symbols AssignDLRBG(uint32_t symbols, const Active& active) const override
    {
        return Self().Assign(symbols, active, [&](const Active& granted) {
            return Stock::AssignDLRBG(symbols, granted);
        });
    }

    Symbols AssignULRBG(uint32_t symbols, const Active& active) const override
    {
        return Self().Assign(symbols, active, [&](const Active& granted) {
            return Stock::AssignULRBG(symbols, granted);
        });
    }

    void BeforeDlSched(const Candidate& ue, const Point& step) const override
    {
        Self().m_beamSymbols = step.m_sym;
        Stock::BeforeDlSched(ue, step);
    }

    void BeforeUlSched(const Candidate& ue, const Point& step) const override
    {
        Self().m_beamSymbols = step.m_sym;
        Stock::BeforeUlSched(ue, step);
    }

    void SortUeVector(Candidates* ues, const typename Stock::GetCompareUeFn& order) const override
    {
        Self().Filter(*ues);
        Stock::SortUeVector(ues, order);
    }

    Dci CreateDlDci(Point* start, const UePtr& ue, uint32_t symbols) const override
    {
        return Booked(Stock::CreateDlDci(start, ue, symbols), ue->m_dlHarq);
    }

    Dci CreateUlDci(Point* start, const UePtr& ue, uint32_t symbols) const override
    {
        return Booked(Stock::CreateUlDci(start, ue, symbols), ue->m_ulHarq);
    }

  private:
    Sliced& Self() const
    {
        return const_cast<Sliced&>(*this);
    }

    Dci Booked(Dci dci, const NrMacHarqVector& processes) const
    {
        if (dci)
        {
            // This is the process that the caller is about to give it.
            dci->m_harqProcess = processes.FirstAvailableId();
            Self().Book(*dci);
        }
        return dci;
    }
};

using NrOfdmaRR = Sliced<NrMacSchedulerOfdmaRR>;
using NrOfdmaPF = Sliced<NrMacSchedulerOfdmaPF>;
using NrOfdmaQos = Sliced<NrMacSchedulerOfdmaQos>;

NS_OBJECT_ENSURE_REGISTERED(NrOfdmaRR);
NS_OBJECT_ENSURE_REGISTERED(NrOfdmaPF);
NS_OBJECT_ENSURE_REGISTERED(NrOfdmaQos);

} // namespace

TypeId
NrSlicer::GetSchedulerType(const std::string& kind)
{
    TypeId type;
    if (!TypeId::LookupByNameFailSafe("ns3::slicing::NrOfdma" + kind, &type))
    {
        Fail("there is no slicing scheduler '", kind, "'; choose RR, PF or Qos");
    }
    return type;
}

void
NrSlicer::Serve(Ptr<HostedCell> cell, Direction direction)
{
    if (m_serves[direction])
    {
        Fail("this gNB is already sliced");
    }
    m_cell = cell;
    m_serves[direction] = true;
}

void
NrSlicer::AddUe(const UePtr& info)
{
    m_ues[info->m_rnti] = {info};
}

void
NrSlicer::Bind(uint16_t rnti, HostedUe* ue)
{
    m_ues[rnti].ue = ue;
    m_ues[rnti].hasBearer = true;
}

uint32_t
NrSlicer::GetBlockBytes(uint16_t rnti, Direction direction, uint32_t rbSymbols) const
{
    const auto info = m_ues.at(rnti).info.lock();
    if (!info)
    {
        return 0;
    }
    const auto& amc = direction == DOWNLINK ? info->m_dlAmc : info->m_ulAmc;
    return amc->CalculateTbSize(McsOf(*info, direction),
                                direction == DOWNLINK ? info->m_dlRank : info->m_ulRank,
                                rbSymbols);
}

uint64_t
NrSlicer::GetReportedBytes(uint16_t rnti) const
{
    uint64_t bytes = 0;
    if (const auto info = m_ues.at(rnti).info.lock())
    {
        for (const auto& [id, group] : info->m_ulLCG)
        {
            bytes += group->GetTotalSize();
        }
    }
    return bytes;
}

void
NrSlicer::BeginSlot(Direction direction, uint32_t band)
{
    m_direction = direction;
    m_band = band;
    if (m_serves[direction])
    {
        m_cell->BeginSlot(direction);
    }
}

void
NrSlicer::BookRepeats(uint32_t symbols, const SlotAllocInfo& slot)
{
    if (m_serves[m_direction])
    {
        m_cell->SetSymbols(symbols);
    }
    for (const auto& allocation : slot.m_varTtiAllocInfo)
    {
        if (allocation.m_dci->m_type == DciInfoElementTdma::DATA)
        {
            Book(*allocation.m_dci);
        }
    }
}

void
NrSlicer::Book(const DciInfoElementTdma& dci)
{
    if (HostedUe* ue = m_ues.at(dci.m_rnti).ue; ue && m_serves[m_direction])
    {
        m_cell->Book(*ue,
                     {static_cast<uint32_t>(std::ranges::count(dci.m_rbgBitmask, true)),
                      dci.m_numSym,
                      dci.m_mcs,
                      dci.m_tbSize,
                      dci.m_rv + 1U,
                      dci.m_harqProcess});
    }
}

uint32_t
NrSlicer::GetNeed(uint16_t rnti, uint32_t bytes, uint32_t symbols) const
{
    const auto sizes = std::views::iota(1U, m_band);
    return 1 + std::ranges::distance(sizes.begin(),
                                     std::ranges::partition_point(sizes, [&](uint32_t rbs) {
                                         return GetBlockBytes(rnti, m_direction, rbs * symbols) <
                                                std::max(bytes, SMALLEST_BLOCK[m_direction]);
                                     }));
}

NrSlicer::Symbols
NrSlicer::Assign(uint32_t symbols,
                 const Active& active,
                 const std::function<Symbols(const Active&)>& assign)
{
    if (!m_serves[m_direction])
    {
        return assign(active);
    }
    m_candidates.clear();
    m_contenders.clear();
    for (const auto& [beam, ues] : active)
    {
        for (const auto& [info, bytes] : ues)
        {
            const auto& known = m_ues.at(info->m_rnti);
            m_places[info->m_rnti] = m_candidates.size();
            m_candidates.emplace_back(info, bytes);
            m_contenders.push_back({known.ue,
                                    !known.hasBearer,
                                    McsOf(*info, m_direction),
                                    GetNeed(info->m_rnti, bytes, symbols)});
        }
    }
    m_cell->Divide(symbols, m_contenders);

    // Beams share the symbols by backlog. Given the RBs due in its place, they follow the quotas.
    Active granted;
    for (std::size_t i = 0; i < m_candidates.size(); ++i)
    {
        if (const auto& info = m_candidates[i].first; m_contenders[i].due > 0)
        {
            granted[info->m_beamId].emplace_back(info, std::ceil(1000 * m_contenders[i].due));
        }
        else
        {
            NS_LOG_LOGIC("RNTI " << info->m_rnti << " waits in the " << DIRECTION_NAMES[m_direction]
                                 << ": no RBs are due to it");
        }
    }
    auto perBeam = granted.empty() ? Symbols() : assign(granted);
    for (const auto& [beam, ues] : active)
    {
        perBeam.try_emplace(beam, 0);
    }
    return perBeam;
}

void
NrSlicer::Filter(Candidates& candidates)
{
    if (!m_serves[m_direction])
    {
        return;
    }
    for (std::size_t i = 0; i < m_candidates.size(); ++i)
    {
        const auto& info = *m_candidates[i].first;
        m_contenders[i].taken = (m_direction == DOWNLINK ? info.m_dlRBG : info.m_ulRBG).size();
    }
    m_cell->Allow(m_beamSymbols, m_contenders);
    std::erase_if(candidates, [this](const auto& candidate) {
        return !m_contenders[m_places.at(candidate.first->m_rnti)].allowed;
    });
    for (auto& [info, bytes] : candidates)
    {
        bytes = m_candidates[m_places.at(info->m_rnti)].second;
    }
}

} // namespace ns3::slicing
