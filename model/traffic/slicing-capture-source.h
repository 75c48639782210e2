// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CAPTURE_SOURCE_H
#define SLICING_CAPTURE_SOURCE_H

#include "slicing-capture-data.h"
#include "slicing-message-source.h"

#include <memory>

namespace ns3::slicing
{

/// Replays one direction of a phone's packet capture: a pcap or pcapng file, or a CSV export.
class CaptureSource : public MessageSource
{
  public:
    /// The Overhead that follows from the kind of file.
    static constexpr uint32_t BY_FILE = 65535;

    static TypeId GetTypeId();
    CaptureSource();

    void Validate() override;
    std::string GetNote() const override;
    Direction GetDirection() const override;
    int64_t AssignStreams(int64_t stream) override;

    /// Makes this source take its shift from another, the other direction of the same phone.
    void ShareShift(Ptr<CaptureSource> leader);

    /// \return how far into the capture the replay begins
    Time GetShift();

  private:
    void Begin() override;
    Message NextMessage() override;

    std::string m_file;
    CaptureFormat m_format;
    Direction m_direction{};
    uint32_t m_overhead{};
    uint32_t m_mtu{};
    Time m_shift;
    bool m_repeat{};

    uint64_t m_seed;
    Ptr<CaptureSource> m_leader;
    std::shared_ptr<const CaptureData> m_capture;
    std::size_t m_next{0};
    Nanos m_origin{0}; //!< the source's time at the start of this pass through the capture
};

} // namespace ns3::slicing

#endif // SLICING_CAPTURE_SOURCE_H
