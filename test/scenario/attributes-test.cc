// SPDX-License-Identifier: GPL-2.0-only

#include "traffic-fixture.h"

#include "ns3/random-variable-stream.h"
#include "ns3/slicing-agent.h"
#include "ns3/slicing-application.h"
#include "ns3/slicing-attributes.h"
#include "ns3/slicing-laws.h"
#include "ns3/slicing-seed.h"
#include "ns3/slicing-suggest.h"
#include "ns3/slicing-type-names.h"

namespace ns3::slicing
{

TEST(Suggest, NamesTheNearestOrElseAll)
{
    EXPECT_EQ(Suggest("min_rbs", {"MaxRatio", "MinRb"}), "; did you mean 'MinRb'?");
    EXPECT_EQ(Suggest("Colour", {"MaxRatio", "MinRb"}), "; known names: MaxRatio, MinRb");
    EXPECT_EQ(Suggest("Colour", {}), "");
}

TEST(TypeNames, IgnoreCaseDashesAndSuffix)
{
    for (const char* name :
         {"best-static", "BestStatic", "best_static_agent", "ns3::slicing::BestStaticAgent"})
    {
        EXPECT_EQ(DashedName(FindType(Agent::GetTypeId(), name)), "best-static");
    }
    EXPECT_EQ(FindType(Source::GetTypeId(), "eMBB").GetName(), "ns3::slicing::EmbbSource");
    EXPECT_THAT([] { FindType(Law::GetTypeId(), "Gausian"); },
                FailsWith("did you mean 'Gaussian'"));
    EXPECT_THAT([] { FindType(Law::GetTypeId(), "ns3::Node"); }, FailsWith("no Law named"));
}

TEST(Attributes, TakeWhatPeopleWrite)
{
    auto slice = CreateObject<Slice>();
    SetChecked(*slice, "Name", " two words ");
    SetChecked(*slice, "Service", "urllc");
    SetChecked(*slice, "Start", "1.5 min");
    SetChecked(*slice, "MinRate", "2.5Mbit/s");
    SetChecked(*slice, "QueueLimit", "1e5");
    SetChecked(*slice, "Demand", "Constant[Value=1234567.25]");
    EXPECT_EQ(slice->name, " two words ");
    EXPECT_EQ(slice->service, URLLC);
    EXPECT_EQ(slice->start, Seconds(90));
    EXPECT_EQ(slice->GetSla().minRate.GetBitRate(), 2500000U);
    EXPECT_EQ(slice->queueLimit, 100000U);
    EXPECT_EQ(slice->demand->Draw(0), 1234567.25);
}

TEST(Attributes, AnObjectAsTextKeepsEveryDigitOfATime)
{
    auto application = CreateObject<TrafficApplication>();
    SetChecked(*application, "Source", "URLLC[ Interval = 1.988072ms | RandomStart = false ]");
    application->GetSource()->Next();
    EXPECT_EQ(application->GetSource()->Next().time, 1988072);
}

TEST(Seed, IsWhatAnNs3VariableDrawsFromTheStream)
{
    auto variable = CreateObject<UniformRandomVariable>();
    variable->SetStream(12345);
    const auto high = static_cast<uint64_t>(variable->GetValue(0, 0x1p32));
    const auto low = static_cast<uint64_t>(variable->GetValue(0, 0x1p32));
    EXPECT_EQ(DrawSeed(12345), high << 32 | low);
    EXPECT_NE(DrawSeed(), DrawSeed());
}

TEST(Attributes, RefuseWhatNs3WouldAbortOnOrWrap)
{
    const std::vector<std::array<const char*, 3>> cases{
        {"MinRB", "1", "did you mean 'MinRb'"},
        {"MinRb", "-1", "is negative"},
        {"MinRb", "2.5", "not a whole number"},
        {"MinRb", "12x", "not a finite number"},
        {"MinRb", "", "not a finite number"},
        {"MinRb", "276", "0 to 275"},
        {"QueueLimit", "99999999999999999999999", "too large"},
        {"Weight", "nan", "not a finite number"},
        {"Weight", "inf", "not a finite number"},
        {"Weight", "1,5", "not a finite number"},
        {"Start", "20", "a time with its unit"},
        {"Start", "20sec", "a time with its unit"},
        {"Start", "-1s", "is negative"},
        {"Start", "1e30s", "too large"},
        {"DelayBound", "200s", "0s to 100s"},
        {"MinRate", "5 megs", "a rate with its unit"},
        {"MinRate", "-5Mbps", "is negative"},
        {"Service", "URLC", "did you mean 'URLLC'"},
        {"Demand", "Gaussian[Mean=1", "Type[Key=value"},
        {"Demand", "Gaussian[Men=1]", "did you mean 'Mean'"},
        {"Demand", "Gaussian[Mean=x]", "not a finite number"}};
    for (const auto& bad : cases)
    {
        EXPECT_THAT([&] { SetChecked(*CreateObject<Slice>(), bad[0], bad[1]); }, FailsWith(bad[2]))
            << bad[1];
    }
}

} // namespace ns3::slicing
