// SPDX-License-Identifier: GPL-2.0-only

#include "network-fixture.h"

#include "ns3/bulk-send-helper.h"
#include "ns3/config.h"
#include "ns3/inet-socket-address.h"
#include "ns3/inet6-socket-address.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/slicing-aqm.h"
#include "ns3/tcp-l4-protocol.h"

#include <cmath>

namespace ns3::slicing
{
namespace
{

class AqmTest : public NetworkTest
{
  protected:
    void TearDown() override
    {
        Config::SetDefault("ns3::TcpSocketBase::UseEcn", StringValue("Off"));
        NetworkTest::TearDown();
    }

    /// Downloads through 5 RBs, with a round trip of about 30 ms. \return the cell
    Watched& Download(const Settings& slice, bool ipv6 = false)
    {
        auto& cell = AddGnb({5}, Ideal(), slice);
        const auto phone = AddPhone(0)->GetNode();
        AddCore({"10ms"});
        Simulate(1.5);
        const auto global = phone->GetObject<Ipv6>()->GetAddress(1, 1).GetAddress();
        const Address address = ipv6 ? Address(Inet6SocketAddress(global, 80))
                                     : Address(InetSocketAddress(AddressOf(phone), 80));
        PacketSinkHelper("ns3::TcpSocketFactory", address).Install(phone);
        BulkSendHelper("ns3::TcpSocketFactory", address).Install(m_server);
        Simulate(2);
        const uint64_t before = cell.Totals(0).deliveredBytes;
        const auto settled = static_cast<std::ptrdiff_t>(cell.Fates(0).size());
        Simulate(2);
        m_use =
            static_cast<double>(cell.Totals(0).deliveredBytes - before) / (BYTES_OF_5_RBS * 4000);
        const auto fates = cell.Fates(0);
        double packets = 0;
        for (auto fate = fates.begin() + settled; fate != fates.end(); ++fate)
        {
            if (std::get<Direction>(*fate) == DOWNLINK)
            {
                m_delayMs += (static_cast<double>(std::get<1>(*fate) - std::get<0>(*fate)) / MS -
                              m_delayMs) /
                             ++packets;
            }
        }
        return cell;
    }

    double m_use{0};     //!< of the slice's RBs, once settled
    double m_delayMs{0}; //!< the mean in the cell, likewise
};

TEST_F(AqmTest, CoDelDropsOnTheScheduleOfRfc8289)
{
    auto& cell = AddCell();
    cell.AddSlice(5, {{"Aqm", "ns3::slicing::CoDelAqm"}, {"QueueLimit", "100000000"}});
    std::vector<double> times;
    cell.gnb->TraceConnectWithoutContext("Drop",
                                         Callback<void, const PacketFate&, DropReason>(
                                             [&times](const PacketFate& packet, DropReason reason) {
                                                 EXPECT_EQ(reason, CONGESTION);
                                                 times.push_back(static_cast<double>(packet.time) /
                                                                 MS);
                                             }));
    Flood(AddUe(cell, 0));
    Simulate(2);
    ASSERT_GT(times.size(), 50U);
    // The target, an interval, and the wait for a packet's turn, which comes every 1.5 ms.
    EXPECT_NEAR(times[0], 5 + 100 + 2, 2);
    double due = times[0];
    for (std::size_t count = 1; count < times.size(); ++count)
    {
        due += 100 / std::sqrt(count);
        EXPECT_NEAR(times[count], due + 1, 1.001);
    }
}

TEST_F(AqmTest, WithoutItTcpKeepsItsWindowQueued)
{
    Download({});
    // 128 KiB take 153 ms at this rate, of which the rest of the round trip holds about 30.
    EXPECT_GT(m_delayMs, 100);
}

TEST_F(AqmTest, CoDelHoldsTcpNearItsTargetByDrops)
{
    const auto& cell = Download({{"Aqm", "ns3::slicing::CoDelAqm"}});
    EXPECT_GT(cell.Totals(0).droppedBy[CONGESTION], 0U);
    EXPECT_LT(m_delayMs, 15);
    // Halving a window of one round trip leaves three quarters on average.
    EXPECT_GT(m_use, 0.7);
}

class EcnTest : public AqmTest, public testing::WithParamInterface<bool>
{
};

TEST_P(EcnTest, MarksTakeThePlaceOfDrops)
{
    Config::SetDefault("ns3::TcpSocketBase::UseEcn", StringValue("On"));
    const auto& cell = Download({{"Aqm", "ns3::slicing::CoDelAqm"}}, GetParam());
    EXPECT_EQ(cell.Totals(0).Dropped(), 0U);
    EXPECT_LT(m_delayMs, 15);
    EXPECT_GT(m_use, 0.7);
}

INSTANTIATE_TEST_SUITE_P(Ipv6, EcnTest, testing::Bool());

TEST_F(AqmTest, TheCeThresholdMarksCapablePacketsAndDropsNone)
{
    auto& cell = AddGnb({5}, Ideal(), {{"Aqm", "ns3::slicing::CoDelAqm[CeThreshold=10ms]"}});
    const std::array phones{AddPhone(0), AddPhone(0)};
    CoreHelper().Install(m_server, m_gnbs);
    std::array<uint64_t, 2> marks{};
    for (uint8_t capable : {0, 1})
    {
        Stream(phones[capable], DOWNLINK, Burst(20, "1us"), TrafficHelper().SetTos(capable));
        phones[capable]->TraceConnectWithoutContext(
            "EcnMark",
            Callback<void, Ptr<const Packet>>(
                [&count = marks[capable]](Ptr<const Packet>) { ++count; }));
    }
    Simulate(0.2);
    EXPECT_EQ(cell.Totals(0).delivered, 40U);
    // Each UE gets 469 B a millisecond, so its sixth packet of 1,028 B begins after 11 ms.
    EXPECT_THAT(marks, testing::ElementsAre(0, 15));
}

} // namespace
} // namespace ns3::slicing
