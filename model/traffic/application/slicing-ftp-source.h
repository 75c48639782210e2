// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FTP_SOURCE_H
#define SLICING_FTP_SOURCE_H

#include "slicing-transfer-source.h"

namespace ns3::slicing
{

/// Files that arrive as a Poisson process.
class FtpSource : public TransferSource
{
  public:
    static TypeId GetTypeId();
    FtpSource();

    void Validate() override;
    int64_t AssignStreams(int64_t stream) override;

  protected:
    /// \param intervalHelp says whose arrivals the Interval is between
    static TypeId AddFtpAttributes(TypeId tid, const char* intervalHelp);

  private:
    Nanos Update(Nanos now) override;
    void Complete(const File& file, Nanos time) override;

    Ptr<Law> m_size;
    Time m_interval;
    uint64_t m_maxFiles{};

    uint64_t m_started{0};
    Nanos m_nextFile{-1}; //!< negative until the first is drawn
    Nanos m_lastUpdate{0};
};

/// FTP model 1 of TR 36.814: users arrive among a group of UEs, and each fetches one file.
class Ftp1Source : public FtpSource
{
  public:
    static TypeId GetTypeId();
};

/// FTP model 3 of TR 36.872: files arrive at each UE, whether or not the one before is done.
class Ftp3Source : public FtpSource
{
  public:
    static TypeId GetTypeId();

    void JoinGroup(Ptr<const ApplicationSource> first, uint32_t ue, uint32_t ues) override;
};

/// A queue that is never empty.
class FullBufferSource : public TransferSource
{
  public:
    static TypeId GetTypeId();

    const QoeCounts* GetQoe() const override;

  private:
    Nanos Update(Nanos now) override;
    void Abandon(Nanos now) override;

    Nanos m_start{-1}; //!< negative until it is drawn
};

} // namespace ns3::slicing

#endif // SLICING_FTP_SOURCE_H
