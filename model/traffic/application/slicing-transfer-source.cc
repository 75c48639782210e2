// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-transfer-source.h"

#include "ns3/uinteger.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

TypeId
TransferSource::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::TransferSource")
                            .SetParent<ApplicationSource>()
                            .SetGroupName("Slicing");
    return tid;
}

TypeId
TransferSource::AddAttributes(TypeId tid)
{
    return AddDirection(tid, GetTypeId())
        .AddAttribute(
            "Window",
            "The most bytes of payload that are under way. Keep it below the slice's QueueLimit.",
            UintegerValue(500'000),
            MakeUintegerAccessor(&TransferSource::m_window),
            MakeUintegerChecker<uint32_t>(PACKET_SIZE, 100'000'000));
}

void
TransferSource::AddFile(uint64_t bytes)
{
    m_files.push_back({m_now, bytes, bytes, bytes});
    ++m_pendingFiles;
}

void
TransferSource::Complete(const File& /* file */, Nanos /* time */)
{
}

void
TransferSource::Abandon(Nanos /* now */)
{
}

Arrival
TransferSource::Next()
{
    if (m_now == 0)
    {
        Seal("the source starts");
    }
    if (std::exchange(m_withheld, false))
    {
        TakeFeedback();
        // A file of this instant has come while the UE is absent, so it was never offered.
        m_abandonedFiles += std::count_if(m_files.begin(), m_files.end(), [this](const File& file) {
            return file.undelivered > 0 && file.start < m_now;
        });
        m_sendingFile = m_firstFile += m_files.size();
        m_firstFlight += m_flights.size();
        m_files.clear();
        m_flights.clear();
        m_told.clear();
        m_bytesInFlight = m_pendingFiles = 0;
        Abandon(m_now);
        m_woken = true;
    }
    if (std::exchange(m_woken, false))
    {
        TakeFeedback();
        m_due = Update(m_now);
    }
    for (; m_sendingFile < m_firstFile + m_files.size(); ++m_sendingFile)
    {
        if (File& file = m_files[m_sendingFile - m_firstFile]; file.unsent > 0)
        {
            const auto bytes = static_cast<uint32_t>(std::min<uint64_t>(file.unsent, PACKET_SIZE));
            if (m_bytesInFlight + bytes > m_window || m_flights.size() >= MAX_ID / 2)
            {
                break;
            }
            file.unsent -= bytes;
            return Send(bytes);
        }
    }
    if (m_bytesInFlight > 0 && m_now - m_lastProgress >= PROBE_TIMEOUT)
    {
        return Send(0);
    }
    const Nanos next = m_pendingFiles > 0 ? std::min(m_due, m_now + FEEDBACK_PERIOD) : m_due;
    m_woken = next != NEVER;
    m_now = m_woken ? next : m_now;
    return {next, 0, Arrival::WAKE_UP};
}

Arrival
TransferSource::Send(uint32_t bytes)
{
    m_lastProgress = bytes == 0 || m_bytesInFlight == 0 ? m_now : m_lastProgress;
    m_bytesInFlight += bytes;
    m_flights.push_back({m_now, NEVER, m_sendingFile, bytes});
    return {m_now, std::max(1U, bytes), ToId(m_firstFlight + m_flights.size() - 1)};
}

void
TransferSource::NotifyDelivery(uint32_t id, Nanos delay)
{
    if (const uint32_t index = ToIndex(id, m_firstFlight); index < m_flights.size())
    {
        m_flights[index].delivered = m_flights[index].sent + delay;
        m_told.push_back(m_firstFlight + index);
    }
}

void
TransferSource::NotifyWithheld(uint32_t /* id */)
{
    m_withheld = true;
}

void
TransferSource::TakeFeedback()
{
    for (; !m_told.empty(); m_told.pop_front())
    {
        const uint64_t number = m_told.front();
        if (number < m_firstFlight)
        {
            continue;
        }
        // A delivery may be told before its time, and one of this instant may not be told yet.
        if (m_flights[number - m_firstFlight].delivered >= m_now)
        {
            break;
        }
        for (; m_firstFlight <= number; ++m_firstFlight, m_flights.pop_front())
        {
            Settle(m_flights.front());
        }
        m_lastProgress = m_now;
    }
    for (; !m_files.empty() && m_files.front().undelivered == 0; ++m_firstFile)
    {
        m_files.pop_front();
    }
    m_sendingFile = std::max(m_sendingFile, m_firstFile);
}

void
TransferSource::Settle(const Flight& flight)
{
    if (flight.bytes == 0)
    {
        return;
    }
    m_bytesInFlight -= flight.bytes;
    File& file = m_files[flight.file - m_firstFile];
    if (flight.delivered >= m_now)
    {
        file.unsent += flight.bytes;
        m_sendingFile = std::min(m_sendingFile, flight.file);
        return;
    }
    m_delivered += flight.bytes;
    file.undelivered -= flight.bytes;
    if (file.undelivered == 0)
    {
        --m_pendingFiles;
        Complete(file, flight.delivered);
    }
}

} // namespace ns3::slicing
