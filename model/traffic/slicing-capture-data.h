// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CAPTURE_DATA_H
#define SLICING_CAPTURE_DATA_H

#include "ns3/slicing-types.h"

#include <deque>
#include <string>
#include <vector>

namespace ns3::slicing
{

/// How a phone's packets are taken from a file. CaptureSource::GetTypeId describes the fields.
struct CaptureFormat
{
    enum Times
    {
        UNSTATED,
        ABSOLUTE,
        DELTA
    };

    bool operator<(const CaptureFormat& other) const;

    std::string address;
    std::string timeColumn;
    std::string sourceColumn;
    std::string destinationColumn;
    std::string lengthColumn;
    Times times{UNSTATED};
};

/// A phone's packets in order of time, from 0, out of a CSV, pcap or pcapng file.
class CaptureData
{
  public:
    struct Record
    {
        bool operator<(const Record& other) const
        {
            return time < other.time;
        }

        Nanos time;
        uint32_t length;   //!< as captured
        uint32_t ipLength; //!< 0 in a CSV file, which does not tell
    };

    CaptureData(const std::string& file, const CaptureFormat& format);

    PerDirection<std::deque<Record>> records;
    Nanos period{0};  //!< of a repetition: the capture's length and one mean gap
    std::string note; //!< on the packets of other hosts, if there are any

  private:
    void ReadCsv(const std::string& file, const CaptureFormat& format);
    void ReadPcap(const std::string& file, const CaptureFormat& format);

    uint64_t m_others{0};
    std::string m_firstOther; //!< its sender and receiver
};

} // namespace ns3::slicing

#endif // SLICING_CAPTURE_DATA_H
