// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-recorder.h"

#include "ns3/slicing-error.h"

#include <utility>

namespace ns3::slicing
{

namespace fs = std::filesystem;

namespace
{

constexpr std::size_t ROW_BYTES_PER_WRITE = 1 << 18;
constexpr std::size_t MAX_MARKS = 2048;
/// The means of the queues and channels in ues.csv are over samples so far apart.
constexpr int UE_SAMPLE_MS = 100;

uint64_t
StartOfLastFifth(uint64_t frames)
{
    return frames * 4 / 5;
}

} // namespace

const std::vector<std::string> Recorder::FILES{"frames.csv",
                                               "delays.csv",
                                               "ues.csv",
                                               "ue_frames.csv",
                                               "flowmon.xml",
                                               "summary.json"};

Recorder::Recorder(fs::path folder, bool overwrite)
    : m_folder(std::move(folder))
{
    if (!m_folder.empty())
    {
        std::vector<fs::path> paths;
        paths.reserve(FILES.size());
        for (const auto& file : FILES)
        {
            paths.push_back(m_folder / file);
        }
        m_files.emplace(paths.back(), paths, overwrite);
        m_framesFile = &m_files->Open(m_folder / "frames.csv");
    }
}

Recorder::~Recorder()
{
    for (const auto& cell : m_cells)
    {
        cell.controller->TraceDisconnectWithoutContext("Frame", cell.sink);
        if (cell.cellWithUes)
        {
            cell.controller->TraceDisconnectWithoutContext("Allocation", cell.beginSink);
        }
    }
}

void
Recorder::CheckNotAttached() const
{
    if (!m_cells.empty())
    {
        Fail("choose what a recorder writes before it is attached");
    }
}

void
Recorder::AddFields(const std::string& names)
{
    CheckNotAttached();
    for (const auto* field : FindSliceFields(names))
    {
        m_formatter.AddField(*field);
    }
}

void
Recorder::WriteUeFrames()
{
    CheckNotAttached();
    m_ueFrames = true;
}

void
Recorder::Attach(Ptr<Controller> controller)
{
    const auto cell = controller->GetCell();
    if (!cell)
    {
        Fail("give the controller its cell before a recorder follows it");
    }
    for (const auto& other : m_cells)
    {
        if (other.controller->GetCellId() == controller->GetCellId())
        {
            Fail("the recorder already follows a controller with CellId ", controller->GetCellId());
        }
        if (other.controller->GetCell()->GetFrameDuration() != cell->GetFrameDuration())
        {
            Fail("cells ",
                 other.controller->GetCellId(),
                 " and ",
                 controller->GetCellId(),
                 " differ in FrameDuration; give each a recorder of its own");
        }
    }
    controller->Flush();
    auto sink = MakeBoundCallback(&Recorder::Record, this, m_cells.size());
    controller->TraceConnectWithoutContext("Frame", sink);
    auto& record = m_cells.emplace_back(CellRecord{controller, sink, {}, {}});
    record.FollowSlices();
    if (!m_folder.empty() && m_cells.size() == 1)
    {
        m_rows = m_formatter.GetHeader();
    }
    if (const auto packetCell = DynamicCast<PacketCell>(cell); packetCell && !m_folder.empty())
    {
        const bool eachFrame = m_ueFrames || m_formatter.NeedsUeReports();
        packetCell->RequestUeReports(MilliSeconds(eachFrame ? 0 : UE_SAMPLE_MS));
        record.cellWithUes = packetCell;
        record.beginSink = MakeBoundCallback(&Recorder::MeetUes, this, m_cells.size() - 1);
        controller->TraceConnectWithoutContext("Allocation", record.beginSink);
        if (m_ueFrames && !m_ueFramesFile)
        {
            m_ueFramesFile = &m_files->Open(m_folder / "ue_frames.csv");
            m_ueRows = FrameFormatter::GetUeHeader();
        }
    }
    for (SliceId id = 0; id < record.slices.size(); ++id)
    {
        record.slices[id].refusalsBefore = controller->GetRefusals(id);
        for (auto direction : DIRECTIONS)
        {
            if (const auto* totals = cell->GetTotals(id, direction))
            {
                record.slices[id].packetsBefore[direction] = *totals;
            }
        }
    }
}

void
Recorder::CellRecord::FollowSlices()
{
    while (slices.size() < controller->GetNSlices())
    {
        csvNames.push_back(CsvText(controller->GetSlice(slices.size())->name));
        slices.emplace_back();
    }
}

void
Recorder::ExpectFrames(uint64_t frames)
{
    m_markOrigin = StartOfLastFifth(frames);
}

void
Recorder::MeetUes(Recorder* recorder,
                  std::size_t index,
                  const CellState& state,
                  const SliceState& slice)
{
    auto& cell = recorder->m_cells[index];
    if (cell.metFrame && (slice.age > 0 || cell.metFrame == state.frame))
    {
        return;
    }
    cell.metFrame = state.frame;
    CellState start = state;
    cell.cellWithUes->DescribeUes(start, true);
    recorder->m_ues.Meet(cell.cellWithUes->GetUeNumbering(), start);
}

void
Recorder::Record(Recorder* recorder, std::size_t index, const CellState& state)
{
    if (recorder->m_frames == 0 || state.frame > recorder->m_lastFrame)
    {
        recorder->Mark();
        recorder->m_lastFrame = state.frame;
        ++recorder->m_frames;
    }
    recorder->m_reward += state.TotalReward();

    auto& cell = recorder->m_cells[index];
    cell.FollowSlices();
    for (const auto& s : state.slices)
    {
        const auto& [downlink, uplink] = s.report.link;
        cell.slices[s.id].sums += {1,
                                   s.report.SlaViolated(),
                                   s.reward.Total(),
                                   {downlink.demandRb, uplink.demandRb},
                                   {s.quota.amount[DOWNLINK_RB], s.quota.amount[UPLINK_RB]},
                                   {downlink.usedRb, uplink.usedRb},
                                   s.report.SlaShortfall(),
                                   {downlink.latePackets, uplink.latePackets}};
        for (auto direction : DIRECTIONS)
        {
            if (const auto& latest = s.report.link[direction].qoe)
            {
                auto& sums = cell.slices[s.id].qoe[direction];
                sums = sums.value_or(QoeCounts()).Then(*latest);
            }
        }
    }
    if (!recorder->m_folder.empty())
    {
        recorder->m_formatter.AppendRows(recorder->m_rows, state, cell.csvNames);
    }
    if (cell.cellWithUes && !recorder->m_folder.empty())
    {
        recorder->m_ues.Add(cell.cellWithUes->GetUeNumbering(), state);
        if (recorder->m_ueFramesFile)
        {
            recorder->m_formatter.AppendUeRows(recorder->m_ueRows, state, cell.csvNames);
        }
    }
    if (recorder->m_rows.size() + recorder->m_ueRows.size() >= ROW_BYTES_PER_WRITE)
    {
        recorder->WriteRows();
    }
}

void
Recorder::Mark()
{
    // The stride is a power of two, so the difference may wrap.
    auto isDue = [this](uint64_t frame) {
        return ((frame - m_markOrigin) & (m_markStride - 1)) == 0;
    };
    if (!isDue(m_frames))
    {
        return;
    }
    m_marks[m_frames] = m_reward;
    if (m_marks.size() > MAX_MARKS)
    {
        m_markStride *= 2;
        for (auto mark = std::next(m_marks.begin()); mark != m_marks.end();)
        {
            mark = isDue(mark->first) ? std::next(mark) : m_marks.erase(mark);
        }
    }
}

void
Recorder::WriteRows()
{
    m_framesFile->Write(m_rows);
    m_rows.clear();
    if (m_ueFramesFile)
    {
        m_ueFramesFile->Write(m_ueRows);
        m_ueRows.clear();
    }
}

Summary
Recorder::Summarize()
{
    if (m_cells.empty())
    {
        Fail("the recorder is attached to no controller");
    }
    Summary summary;
    std::map<std::string, std::size_t> places;
    for (auto& cell : m_cells)
    {
        cell.controller->Flush();
        cell.FollowSlices();
        for (SliceId id = 0; id < cell.controller->GetNSlices(); ++id)
        {
            const auto slice = cell.controller->GetSlice(id);
            const auto [place, isNew] = places.emplace(slice->name, places.size());
            auto& merged = isNew ? summary.slices.emplace_back() : summary.slices[place->second];
            merged.slice = slice;
            merged.refusals += cell.controller->GetRefusals(id) - cell.slices[id].refusalsBefore;
            merged.sums += cell.slices[id].sums;
            merged.cells += cell.slices[id].sums.frames > 0;
            for (auto direction : DIRECTIONS)
            {
                if (auto qoe = cell.slices[id].qoe[direction])
                {
                    if (!cell.controller->IsActive(id))
                    {
                        // Its last report is from before it left.
                        qoe->abandonedFiles += std::exchange(qoe->pendingFiles, 0);
                    }
                    merged.qoe[direction] = merged.qoe[direction].value_or(QoeCounts()) += *qoe;
                }
                if (const auto* totals = cell.controller->GetCell()->GetTotals(id, direction))
                {
                    merged.packets[direction] +=
                        totals->Since(cell.slices[id].packetsBefore[direction]);
                    summary.hasPackets = true;
                }
            }
        }
    }
    summary.frames = m_frames;
    summary.firstFrame = m_lastFrame + 1 - m_frames;
    summary.cells = m_cells.size();
    summary.resourceBlocks = m_cells.front().controller->GetCapacity().rb[DOWNLINK];
    summary.frameDuration = m_cells.front().controller->GetCell()->GetFrameDuration();
    const auto [start, before] = *std::prev(m_marks.upper_bound(StartOfLastFifth(m_frames)));
    summary.meanReward = m_reward / static_cast<double>(m_frames);
    summary.meanRewardLastFifth = (m_reward - before) / static_cast<double>(m_frames - start);
    return summary;
}

Summary
Recorder::Finish(const RunDescription& run, const std::string& flowMonitorXml)
{
    Summary summary = Summarize();
    if (m_folder.empty())
    {
        return summary;
    }
    WriteRows();
    if (summary.hasPackets)
    {
        m_files->Open(m_folder / "delays.csv").Write(FormatDelays(summary));
        m_files->Open(m_folder / "ues.csv").Write(m_ues.Format(summary.frameDuration));
    }
    if (!flowMonitorXml.empty())
    {
        m_files->Open(m_folder / "flowmon.xml").Write(flowMonitorXml);
    }
    // The report tells runs apart by these names.
    RunDescription named = run;
    const auto agent = m_cells.front().controller->GetAgent();
    if (named.agent.empty())
    {
        named.agent = agent ? agent->GetName() : "script";
    }
    if (named.scenario.empty())
    {
        named.scenario = "script";
    }
    m_files->Open(m_folder / "summary.json").Write(FormatJson(summary, named));
    m_files->Commit();
    m_folder.clear();
    return summary;
}

} // namespace ns3::slicing
