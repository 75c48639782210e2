// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_RECORDER_H
#define SLICING_RECORDER_H

#include "slicing-csv-output.h"
#include "slicing-ue-table.h"

#include "ns3/slicing-controller.h"
#include "ns3/slicing-output-files.h"
#include "ns3/slicing-packet-cell.h"

#include <filesystem>
#include <map>
#include <optional>

namespace ns3::slicing
{

/**
 * Follows controllers, sums up their frames, and writes the result files. Until Finish, earlier
 * results stay as they are, and no other recorder can take the folder. Use it before
 * Simulator::Destroy.
 */
class Recorder
{
  public:
    /// The names of all files that a run may leave, summary.json last.
    static const std::vector<std::string> FILES;

    /**
     * \param folder where the files go; if empty, nothing is written
     * \param overwrite if false, results in the folder are an Error
     */
    explicit Recorder(std::filesystem::path folder = {}, bool overwrite = false);
    ~Recorder();
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    /**
     * Adds columns to frames.csv. Call it before Attach.
     * \param names those of GetSliceFields, separated by commas, or `all`
     */
    void AddFields(const std::string& names);

    /// Also writes ue_frames.csv, with a row for each frame, UE and slice. Call it before Attach.
    void WriteUeFrames();

    /**
     * Records a cell's frames that end after now, so a warm-up can be left out. The cells of a
     * recorder need one FrameDuration, and each its own CellId.
     */
    void Attach(Ptr<Controller> controller);

    /**
     * Makes the last fifth exact for a run of this length. In any other run it begins up to 0.1%
     * of the run early, because the rewards of single frames are not kept. Call it before the run.
     */
    void ExpectFrames(uint64_t frames);

    /// \return the results of the frames that have ended
    Summary Summarize();

    /**
     * Writes the files, summary.json last. Call it once.
     * \param flowMonitorXml the content of flowmon.xml, if there is any
     */
    Summary Finish(const RunDescription& run = {}, const std::string& flowMonitorXml = "");

  private:
    struct SliceRecord
    {
        FrameSums sums;
        PerDirection<std::optional<QoeCounts>> qoe;
        uint64_t refusalsBefore{0};
        PerDirection<PacketTotals> packetsBefore{};
    };

    struct CellRecord
    {
        Ptr<Controller> controller;
        Callback<void, const CellState&> sink;
        std::vector<SliceRecord> slices;
        std::vector<std::string> csvNames;
        Ptr<PacketCell> cellWithUes{}; //!< null unless its UEs are recorded
        Callback<void, const CellState&, const SliceState&> beginSink{};
        std::optional<uint64_t> metFrame{}; //!< the latest at whose start its UEs were noted

        /// Makes records for the slices that have been added to the controller.
        void FollowSlices();
    };

    static void Record(Recorder* recorder, std::size_t index, const CellState& state);
    /// Notes where the UEs of a slice are as its first frame begins.
    static void MeetUes(Recorder* recorder,
                        std::size_t index,
                        const CellState& state,
                        const SliceState& slice);
    void CheckNotAttached() const;
    void Mark();
    void WriteRows();

    std::filesystem::path m_folder;
    std::optional<OutputFiles> m_files;
    OutputFile* m_framesFile{nullptr};
    FrameFormatter m_formatter;
    std::string m_rows;
    OutputFile* m_ueFramesFile{nullptr};
    bool m_ueFrames{false};
    std::string m_ueRows;
    UeTable m_ues;
    std::vector<CellRecord> m_cells;

    uint64_t m_frames{0};
    uint64_t m_lastFrame{0};
    double m_reward{0};
    std::map<uint64_t, double> m_marks{{0, 0}}; //!< the reward before some of the frames
    uint64_t m_markStride{1};
    uint64_t m_markOrigin{0}; //!< the frame that is marked whatever the stride
};

} // namespace ns3::slicing

#endif // SLICING_RECORDER_H
