// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-nr-rlc-tap.h"

#include "slicing-nr-internals.h"

#include "ns3/boolean.h"
#include "ns3/nr-pdcp-header.h"
#include "ns3/nr-pdcp.h"
#include "ns3/nr-radio-bearer-info.h"
#include "ns3/nr-rlc-header.h"
#include "ns3/nr-rlc-um.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"
#include "ns3/uinteger.h"

#include <algorithm>

namespace ns3::slicing
{

namespace
{

uint32_t
KeyOf(const Packet& pdu)
{
    NrPdcpHeader header;
    pdu.PeekHeader(header);
    return header.GetSequenceNumber();
}

/// Stands between an RLC and both its neighbours. The RLC owns it, as its NrMacSapUser.
class Tap : public NrMacSapUser,
            public NrMacSapProvider,
            public NrRlcSapProvider,
            public NrRlcSapUser
{
  public:
    Tap(NrRlc& rlc,
        Ptr<NrPdcp> pdcp,
        NrMacSapProvider* mac,
        std::shared_ptr<HostedQueue> sending,
        std::shared_ptr<HostedQueue> receiving)
        : m_rlc(rlc),
          m_pdcp(pdcp),
          m_rlcBelow(ExchangeMacSapUser(rlc, this)),
          m_mac(mac),
          m_sending(sending),
          m_receiving(receiving)
    {
        rlc.SetNrMacSapProvider(this);
        rlc.SetNrRlcSapUser(this);
        pdcp->SetNrRlcSapProvider(this);
        sending->changed = [this] { Report(false); };
    }

    ~Tap() override
    {
        m_sending->changed = nullptr;
        m_sending->closed = true;
    }

    void TransmitPdcpPdu(TransmitPdcpPduParameters params) override
    {
        m_rnti = params.rnti;
        m_channel = params.lcid;
        m_sending->Push(params.pdcpPdu, KeyOf(*params.pdcpPdu));
    }

    void NotifyTxOpportunity(TxOpportunityParameters params) override
    {
        for (const auto& packet : m_sending->Release(params.bytes))
        {
            m_rlc.GetNrRlcSapProvider()->TransmitPdcpPdu({packet, params.rnti, params.lcid});
        }
        m_rlcBelow->NotifyTxOpportunity(params);
    }

    void TransmitPdu(TransmitPduParameters params) override
    {
        NrRlcHeader header;
        const uint32_t headerBytes = params.pdu->PeekHeader(header);
        m_sending->Send(params.pdu->GetSize() - headerBytes, params.harqProcessId);
        m_mac->TransmitPdu(params);
    }

    void BufferStatusReport(BufferStatusReportParameters params) override
    {
        // The RLC also reports each packet that it is given, of which the MAC already knows.
        if (params.expBsrTimer)
        {
            Report(true);
        }
    }

    void ReceivePdu(ReceivePduParameters params) override
    {
        m_rlcBelow->ReceivePdu(params);
    }

    void NotifyHarqDeliveryFailure() override
    {
        m_rlcBelow->NotifyHarqDeliveryFailure();
    }

    void ReceivePdcpPdu(Ptr<Packet> packet) override
    {
        if (const auto delay = m_receiving->Receive(KeyOf(*packet)))
        {
            Simulator::Schedule(NanoSeconds(*delay), [pdcp = m_pdcp, own = m_sending, packet] {
                if (!own->closed)
                {
                    pdcp->GetNrRlcSapUser()->ReceivePdcpPdu(packet);
                }
            });
        }
    }

  private:
    /// Reports the buffer as NrRlcUm would if it held all the packets.
    void Report(bool byTimer)
    {
        constexpr uint32_t headerEstimate = 2;
        const auto backlog = m_sending->GetBacklog();
        BufferStatusReportParameters report{};
        report.rnti = m_rnti;
        report.lcid = m_channel;
        report.txQueueSize = static_cast<uint32_t>(
            std::min<uint64_t>(backlog.bytes + headerEstimate * backlog.packets, INT32_MAX));
        report.txQueueHolDelay =
            static_cast<uint16_t>(std::min<Nanos>(backlog.age / 1000000, UINT16_MAX));
        report.expBsrTimer = byTimer;
        m_mac->BufferStatusReport(report);
    }

    NrRlc& m_rlc;
    Ptr<NrPdcp> m_pdcp;
    std::unique_ptr<NrMacSapUser> m_rlcBelow;
    NrMacSapProvider* m_mac;
    std::shared_ptr<HostedQueue> m_sending;
    std::shared_ptr<HostedQueue> m_receiving;
    uint16_t m_rnti{0}; //!< these two come with the first packet, before there is a report to make
    uint8_t m_channel{0};
};

} // namespace

void
TapRlc(NrDataRadioBearerInfo& bearer,
       NrMacSapProvider* mac,
       std::shared_ptr<HostedQueue> sending,
       std::shared_ptr<HostedQueue> receiving)
{
    NrRlc& rlc = *bearer.m_rlc;
    BooleanValue outOfOrder(false);
    rlc.GetAttributeFailSafe("OutOfOfOrderDelivery", outOfOrder);
    if (!DynamicCast<NrRlcUm>(bearer.m_rlc) || outOfOrder.Get())
    {
        Fail("a sliced UE needs RLC UM with delivery in order, which is the default with an EPC");
    }
    if (!dynamic_cast<Tap*>(rlc.GetNrMacSapUser()))
    {
        rlc.SetAttribute("MaxTxBufferSize", UintegerValue(INT32_MAX));
        rlc.SetAttribute("EnablePdcpDiscarding", BooleanValue(false));
        new Tap(rlc, bearer.m_pdcp, mac, sending, receiving);
    }
}

} // namespace ns3::slicing
