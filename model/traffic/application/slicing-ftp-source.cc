// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ftp-source.h"

#include "ns3/pointer.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(Ftp1Source);
NS_OBJECT_ENSURE_REGISTERED(Ftp3Source);
NS_OBJECT_ENSURE_REGISTERED(FullBufferSource);

namespace
{

constexpr double DEFAULT_FILE_BYTES = 500'000;
constexpr double ENDLESS_BYTES = 1e18;
constexpr Nanos FULL_BUFFER_RETRY = 10'000'000;

} // namespace

TypeId
FtpSource::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::FtpSource").SetParent<TransferSource>().SetGroupName("Slicing");
    return tid;
}

TypeId
FtpSource::AddFtpAttributes(TypeId tid, const char* intervalHelp)
{
    return AddAttributes(tid)
        .SetParent<FtpSource>()
        .AddAttribute("Size",
                      "The law of a file's bytes; if unset, 500,000.",
                      PointerValue(),
                      UntilSealed(MakePointerAccessor(&FtpSource::m_size)),
                      MakePointerChecker<Law>())
        .AddAttribute("Interval",
                      intervalHelp,
                      TimeValue(MilliSeconds(200)),
                      UntilSealed(MakeTimeAccessor(&FtpSource::m_interval)),
                      MakeTimeChecker(MicroSeconds(100)))
        .AddAttribute("MaxFiles",
                      "The source ends after this many files; 0 means never.",
                      UintegerValue(0),
                      UntilSealed(MakeUintegerAccessor(&FtpSource::m_maxFiles)),
                      MakeUintegerChecker<uint64_t>());
}

FtpSource::FtpSource()
{
    m_qoe.kinds = QoeCounts::FILES;
}

void
FtpSource::Validate()
{
    if (m_size)
    {
        m_size->ValidateRange({1, ENDLESS_BYTES, "a file's size"});
    }
}

int64_t
FtpSource::AssignStreams(int64_t stream)
{
    const int64_t used = TransferSource::AssignStreams(stream);
    return used + (m_size ? m_size->AssignStreams(stream + used) : 0);
}

Nanos
FtpSource::Update(Nanos now)
{
    m_qoe.waitSeconds +=
        static_cast<double>(GetPendingFiles()) * static_cast<double>(now - m_lastUpdate) * 1e-9;
    m_qoe.fileBytes = static_cast<double>(GetDelivered());
    m_lastUpdate = now;
    m_nextFile = m_nextFile < 0 ? DrawUser(m_interval).time : m_nextFile;
    while (m_nextFile <= now)
    {
        const double bytes = m_size ? m_size->Roll(m_started, m_dice) : DEFAULT_FILE_BYTES;
        AddFile(std::llround(std::clamp(bytes, 1.0, ENDLESS_BYTES)));
        m_nextFile = ++m_started == m_maxFiles ? NEVER : DrawUser(m_interval).time;
    }
    m_qoe.pendingFiles = static_cast<double>(GetPendingFiles());
    m_qoe.abandonedFiles = static_cast<double>(GetAbandonedFiles());
    m_qoe.longestWait = GetLongestWait();
    return m_nextFile;
}

void
FtpSource::Complete(const File& file, Nanos time)
{
    const double seconds = static_cast<double>(std::max<Nanos>(1, time - file.start)) * 1e-9;
    ++m_qoe.files;
    m_qoe.fileSeconds += seconds;
    m_qoe.fileRates += 8 * static_cast<double>(file.bytes) / seconds;
    m_qoe.waitSeconds += static_cast<double>(time - m_lastUpdate) * 1e-9;
}

TypeId
Ftp1Source::GetTypeId()
{
    static TypeId tid =
        AddFtpAttributes(TypeId("ns3::slicing::Ftp1Source"),
                         "The mean time between two users of the whole group of UEs.")
            .AddConstructor<Ftp1Source>();
    return tid;
}

TypeId
Ftp3Source::GetTypeId()
{
    static TypeId tid = AddFtpAttributes(TypeId("ns3::slicing::Ftp3Source"),
                                         "The mean time between two files of one UE.")
                            .AddConstructor<Ftp3Source>();
    return tid;
}

void
Ftp3Source::JoinGroup(Ptr<const ApplicationSource> /* first */,
                      uint32_t /* ue */,
                      uint32_t /* ues */)
{
}

TypeId
FullBufferSource::GetTypeId()
{
    static TypeId tid =
        AddAttributes(TypeId("ns3::slicing::FullBufferSource")).AddConstructor<FullBufferSource>();
    return tid;
}

const QoeCounts*
FullBufferSource::GetQoe() const
{
    return nullptr;
}

Nanos
FullBufferSource::Update(Nanos now)
{
    // The phase keeps UEs out of step.
    m_start = m_start < 0 ? m_dice.random.Below(FEEDBACK_PERIOD) : m_start;
    if (now < m_start)
    {
        return m_start;
    }
    if (GetPendingFiles() == 0)
    {
        AddFile(static_cast<uint64_t>(ENDLESS_BYTES));
    }
    return NEVER;
}

void
FullBufferSource::Abandon(Nanos now)
{
    m_start = now + FULL_BUFFER_RETRY;
}

} // namespace ns3::slicing
