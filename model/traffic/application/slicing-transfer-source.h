// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TRANSFER_SOURCE_H
#define SLICING_TRANSFER_SOURCE_H

#include "slicing-application-source.h"

#include <deque>

namespace ns3::slicing
{

/**
 * Sends files in order, with a fixed window of bytes under way, and sends lost bytes again. A
 * packet is lost once a later one has arrived. The sender looks at its deliveries every
 * FEEDBACK_PERIOD, and hears of them with no packet in the other direction.
 */
class TransferSource : public ApplicationSource
{
  public:
    static constexpr Nanos FEEDBACK_PERIOD = 1'000'000;
    /// After this long without a delivery, a packet of 1 B is sent to bring any losses to light.
    static constexpr Nanos PROBE_TIMEOUT = 200'000'000;

    static TypeId GetTypeId();

    Arrival Next() final;
    void NotifyDelivery(uint32_t id, Nanos delay) final;
    void NotifyWithheld(uint32_t id) final;

  protected:
    struct File
    {
        Nanos start;
        uint64_t bytes;
        uint64_t unsent;
        uint64_t undelivered;
    };

    /// Makes a type a subclass with the attributes Direction and Window.
    static TypeId AddAttributes(TypeId tid);

    /// For Update: starts a file now.
    void AddFile(uint64_t bytes);

    std::size_t GetPendingFiles() const
    {
        return m_pendingFiles;
    }

    /// \return the seconds for which the oldest of them has been under way; 0 without one
    double GetLongestWait() const
    {
        return m_files.empty() ? 0 : static_cast<double>(m_now - m_files.front().start) * 1e-9;
    }

    /// \return the files that were under way when the UE or its slice left
    uint64_t GetAbandonedFiles() const
    {
        return m_abandonedFiles;
    }

    /// \return the bytes that have been delivered
    uint64_t GetDelivered() const
    {
        return m_delivered;
    }

  private:
    struct Flight
    {
        Nanos sent;
        Nanos delivered; //!< NEVER until that is told
        uint64_t file;   //!< its number
        uint32_t bytes;  //!< 0 for a probe
    };

    /// Is called at time 0, and then at each wake-up. \return when to be called at the latest
    virtual Nanos Update(Nanos now) = 0;
    /// Is called before Update, for a file whose last byte has arrived since the one before.
    virtual void Complete(const File& file, Nanos time);
    /// Is called when the files have been given up, because the UE or its slice is absent.
    virtual void Abandon(Nanos now);

    void TakeFeedback();
    void Settle(const Flight& flight);
    Arrival Send(uint32_t bytes);

    uint32_t m_window{};

    Nanos m_now{0};
    Nanos m_due{0}; //!< the subclass's next time
    Nanos m_lastProgress{0};
    bool m_woken{true};
    bool m_withheld{false};
    std::deque<File> m_files;
    uint64_t m_firstFile{0};   //!< the number of the front one
    uint64_t m_sendingFile{0}; //!< none before it has unsent bytes
    std::size_t m_pendingFiles{0};
    uint64_t m_abandonedFiles{0};
    std::deque<Flight> m_flights;
    uint64_t m_firstFlight{0};
    std::deque<uint64_t> m_told; //!< the numbers of delivered packets, in order of delivery
    uint64_t m_bytesInFlight{0};
    uint64_t m_delivered{0};
};

} // namespace ns3::slicing

#endif // SLICING_TRANSFER_SOURCE_H
