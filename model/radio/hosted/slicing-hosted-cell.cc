// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-hosted-cell.h"

#include "ns3/log.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingHostedCell");
NS_OBJECT_ENSURE_REGISTERED(HostedCell);

namespace
{

/// The host chooses UEs and MCSs, so of an agent's controls only the priority has an effect.
void
CheckControls(const CellState& state)
{
    auto isWeighted = [](const auto& ue) { return ue.second.weight != 1; };
    for (const auto& s : state.slices)
    {
        if (s.slice->aqm)
        {
            Fail("a cell in another module's radio cannot honour the Aqm of slice '",
                 s.slice->name,
                 "'");
        }
        if (const auto& control = s.control;
            control && (control->scheduler || control->maxMcs[DOWNLINK] ||
                        control->maxMcs[UPLINK] || control->mcsOffset != PerDirection<int32_t>{} ||
                        std::any_of(control->ues.begin(), control->ues.end(), isWeighted)))
        {
            Fail("a cell in another module's radio cannot honour the scheduler, MCS or UE weights "
                 "that the agent set for slice '",
                 s.slice->name,
                 "'");
        }
    }
}

void
DescribeRadio(const HostedUe& ue, UeReport& report)
{
    if (ue.mobility)
    {
        report.x = ue.mobility->GetPosition().x;
        report.y = ue.mobility->GetPosition().y;
    }
    for (auto& link : report.link)
    {
        link.backlogBytes = link.headOfLineDelay = 0;
    }
    for (const auto& queue : ue.queues)
    {
        auto& link = report.link[queue->GetDirection()];
        link.backlogBytes += static_cast<double>(queue->GetQueuedBytes());
        link.headOfLineDelay =
            std::max(link.headOfLineDelay, static_cast<double>(queue->GetBacklog().age) / 1e9);
    }
}

} // namespace

TypeId
HostedCell::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::HostedCell").SetParent<PacketCell>().SetGroupName("Slicing");
    return tid;
}

void
HostedCell::SetGrid(const Grid& grid, PerDirection<double> slotShares)
{
    m_grid = grid;
    m_slotShares = slotShares;
}

Capacity
HostedCell::Configure()
{
    if (m_grid.slotLength == 0)
    {
        Fail("give the cell its gNB before its controller");
    }
    Capacity capacity = ConfigureGrid(m_grid);
    // A host tells of no SINR, and schedules one direction before the other's needs are known.
    if (const auto& options = GetProcessing().GetOptions();
        options.lends || options.work != ProcessingPool::OPERATIONS)
    {
        Fail("a cell in another module's radio cannot honour ",
             options.lends ? "LendProcessing" : "ProcessingWork = DecodingTime");
    }
    capacity.slotShare = m_slotShares;
    return capacity;
}

HostedUe&
HostedCell::AddUe(const std::string& slice)
{
    const auto id = FindSlice(slice);
    if (!id)
    {
        Fail("a UE cannot join slice '", slice, "', which its cell does not have");
    }
    const auto number = static_cast<uint32_t>(m_ues.size() + 1);
    SliceStatistics& statistics = GetMeters().Get(*id);
    CellMeters::SetPresent(statistics, number, true);
    return m_ues.emplace_back(HostedUe{number, *id, &statistics});
}

void
HostedCell::SetPresent(HostedUe& ue, bool present)
{
    if (std::exchange(ue.present, present) != present)
    {
        CellMeters::SetPresent(*ue.statistics, ue.id, present);
    }
    for (const auto& queue : ue.queues)
    {
        if (!present)
        {
            queue->Empty();
        }
    }
}

void
HostedCell::BeginFrame(const CellState& state)
{
    CheckControls(state);
    PacketCell::BeginFrame(state);
    m_repeatWork.assign(state.slices.size(), 0);
    auto isClosed = [](const auto& queue) { return queue->closed; };
    for (auto& ue : m_ues)
    {
        for (const auto& queue : ue.queues)
        {
            if (isClosed(queue) || !IsServed(&ue))
            {
                queue->Empty();
            }
        }
        ue.queues.erase(std::remove_if(ue.queues.begin(), ue.queues.end(), isClosed),
                        ue.queues.end());
    }
}

void
HostedCell::Reallocate(const CellState& state)
{
    CheckControls(state);
    GetLedger().BeginFrame(state);
    GetProcessing().BeginFrame(state);
}

double
HostedCell::GetBytesPerDemandRb() const
{
    return m_demandBytes.value_or(PacketCell::GetBytesPerDemandRb());
}

void
HostedCell::SetBytesPerDemandRb(double bytes)
{
    m_demandBytes = bytes;
}

void
HostedCell::EndFrame(CellState& state)
{
    std::vector<uint64_t> reported(state.slices.size());
    std::vector<uint32_t> ues(state.slices.size());
    for (auto& ue : m_ues)
    {
        for (const auto& queue : ue.queues)
        {
            queue->Expire();
        }
        if (IsServed(&ue) && !ue.queues.empty())
        {
            reported[GetMeters().Get(ue.slice).claim] += ue.reportedBytes();
            ++ues[GetMeters().Get(ue.slice).claim];
        }
    }

    PerDirection<double> slots{};
    for (auto direction : DIRECTIONS)
    {
        slots[direction] = GetSlotsPerFrame() * m_slotShares[direction];
    }
    Report(state, slots);
    for (std::size_t i = 0; i < state.slices.size(); ++i)
    {
        auto& report = state.slices[i].report;
        SetBacklog(report.link[DOWNLINK],
                   GetMeters().Get(state.slices[i].id).meters[DOWNLINK].GetUnsentBytes(),
                   slots[DOWNLINK]);
        // A request to send signalling looks like a backlog, also in a slice that has no traffic.
        SetBacklog(report.link[UPLINK],
                   report.link[UPLINK].bytesPerRb > 0 ? reported[i] : 0,
                   slots[UPLINK]);
        report.ues = ues[i];
    }
}

void
HostedCell::DescribeUes(CellState& state, bool radio)
{
    PacketCell::DescribeUes(state, radio);
    for (const auto& ue : m_ues)
    {
        if (const auto& slice = GetMeters().Get(ue.slice); slice.active)
        {
            auto& report = state.slices[slice.claim].ues.emplace_back();
            report.id = ue.id;
            report.present = ue.present;
            if (radio)
            {
                DescribeRadio(ue, report);
            }
        }
    }
}

bool
HostedCell::IsServed(const HostedUe* ue)
{
    return ue && ue->present && GetMeters().Get(ue->slice).active;
}

std::size_t
HostedCell::PurseOf(const HostedUe* ue)
{
    if (!IsServed(ue))
    {
        return m_purses.size() - 1;
    }
    return GetLedger().IsPooled() ? 0 : GetMeters().Get(ue->slice).claim;
}

double
HostedCell::Work(uint32_t mcs, uint32_t rbSymbols)
{
    return GetProcessing().Work(mcs) * rbSymbols / m_symbols;
}

void
HostedCell::BeginSlot(Direction direction)
{
    // Under TDD a host may schedule several slots of one direction at the same time.
    const int64_t slot = Simulator::Now().GetNanoSeconds() / m_grid.slotLength;
    if (slot > m_slot || m_begun[direction])
    {
        m_slot = std::max(slot, m_slot + 1);
        m_begun = m_divided = {};
        for (const auto& ue : m_ues)
        {
            for (const auto& queue : ue.queues)
            {
                queue->Expire();
            }
        }
    }
    m_begun[direction] = true;
    m_direction = direction;
    m_symbols = 0;
    m_purses.assign(m_repeatWork.size() + 1, {});
}

void
HostedCell::SetSymbols(uint32_t symbols)
{
    m_symbols = m_symbols > 0 ? m_symbols : symbols;
}

void
HostedCell::Divide(uint32_t symbols, std::vector<Contender>& contenders)
{
    NS_ASSERT_MSG(m_begun[m_direction], "the host must call BeginSlot first");
    SetSymbols(symbols);
    const uint32_t band = m_grid.rbs[m_direction];
    auto& claims = GetLedger().Claims(m_direction);
    for (auto& claim : claims)
    {
        claim.need = 0;
    }
    for (const auto& contender : contenders)
    {
        m_purses[PurseOf(contender.ue)].need += contender.need;
        if (IsServed(contender.ue))
        {
            auto& need = claims[GetMeters().Get(contender.ue->slice).claim].need;
            need = std::min(band, need + contender.need);
        }
    }
    GetLedger().Divide(m_direction, m_slot);
    CreditProcessing();

    uint32_t spare = band;
    for (std::size_t i = 0; i < claims.size(); ++i)
    {
        // Repeats cannot be held back, so they come out of what the slice may have for new data.
        auto& purse = m_purses[GetLedger().IsPooled() ? 0 : i];
        const uint32_t most = std::max(claims[i].grant, claims[i].quota) * m_symbols;
        purse.budget += std::min(claims[i].grant * symbols, most - std::min(most, purse.repeated));
        spare -= claims[i].grant;
        NS_LOG_LOGIC("slot " << m_slot << ", " << DIRECTION_NAMES[m_direction] << ": slice "
                             << claims[i].id << " needs " << claims[i].need
                             << " RBs and is granted " << claims[i].grant << " for " << symbols
                             << " of " << m_symbols << " symbols");
    }
    m_purses.back().budget = std::min(spare, m_purses.back().need) * symbols;

    for (auto& contender : contenders)
    {
        const auto& purse = m_purses[PurseOf(contender.ue)];
        contender.due = contender.connecting
                            ? contender.need
                            : 1.0 * contender.need * purse.budget / symbols / purse.need;
    }
}

void
HostedCell::CreditProcessing()
{
    m_divided[m_direction] = true;
    GetProcessing().BeginSlot(GetLedger(), m_divided, m_slot);
    for (std::size_t i = 0; i < m_repeatWork.size(); ++i)
    {
        GetProcessing().GetAccount(i).Spend(std::exchange(m_repeatWork[i], 0));
    }
}

void
HostedCell::Allow(uint32_t symbols, std::vector<Contender>& contenders)
{
    for (auto& purse : m_purses)
    {
        purse.taken = 0;
        purse.work = 0;
    }
    for (const auto& contender : contenders)
    {
        auto& purse = m_purses[PurseOf(contender.ue)];
        purse.taken += contender.taken;
        purse.work += Work(contender.mcs, contender.taken);
    }
    for (auto& contender : contenders)
    {
        const std::size_t index = PurseOf(contender.ue);
        const auto& purse = m_purses[index];
        const double work = purse.work + Work(contender.mcs, symbols);
        const bool hasRbs = purse.taken + symbols <= purse.budget;
        const bool allowed = contender.connecting ||
                             (hasRbs && (!IsServed(contender.ue) ||
                                         GetProcessing().GetAccount(index).Afford(1, work) == 1));
        if (contender.allowed && !allowed && contender.ue)
        {
            NS_LOG_LOGIC("slot " << m_slot << ": UE " << contender.ue->id
                                 << " gets no more, since its slice is out of "
                                 << (hasRbs ? "processing" : "RBs"));
        }
        contender.allowed = allowed;
    }
}

void
HostedCell::Book(HostedUe& ue, const Block& block)
{
    if (!IsServed(&ue))
    {
        return;
    }
    auto& statistics = GetMeters().Get(ue.slice);
    NS_ASSERT_MSG(m_symbols > 0, "the host must call SetSymbols or Divide first");
    NS_LOG_DEBUG("slot " << m_slot << ", " << DIRECTION_NAMES[m_direction] << ": UE " << ue.id
                         << " has " << block.rbs << " RBs of " << block.symbols
                         << " symbols at MCS " << block.mcs << ", attempt " << block.attempt);
    const uint32_t rbSymbols = block.rbs * block.symbols;
    const double work = Work(block.mcs, rbSymbols);
    if (block.attempt > 1)
    {
        m_repeatWork[statistics.claim] += work;
        m_purses[PurseOf(&ue)].repeated += rbSymbols;
    }
    else
    {
        const double slots = GetProcessing().GetAccount(statistics.claim).Spend(work);
        ue.processingDelays[m_direction][block.harqProcess] =
            static_cast<Nanos>(slots * static_cast<double>(m_grid.slotLength));
    }

    double& unbooked = ue.unbookedRbs[m_direction];
    unbooked += 1.0 * rbSymbols / m_symbols;
    const auto rbs = static_cast<uint32_t>(unbooked + 1e-9);
    unbooked -= rbs;
    GetMeters().Transmit(statistics,
                         {Simulator::Now().GetNanoSeconds(),
                          ue.slice,
                          m_direction,
                          ue.id,
                          rbs,
                          block.mcs,
                          block.bytes,
                          block.attempt},
                         0,
                         rbs * GetProcessing().Work(block.mcs));
}

} // namespace ns3::slicing
