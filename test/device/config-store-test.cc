// SPDX-License-Identifier: GPL-2.0-only

#include "device-fixture.h"
#include "scenario-fixture.h"

#include "ns3/config-store.h"
#include "ns3/config.h"

#include <boost/algorithm/string/replace.hpp>

namespace ns3::slicing
{
namespace
{

class ConfigStoreTest : public DeviceTest
{
  protected:
    /// Builds a cell, lets ConfigStore save or load it, and runs it. \return the cell
    Watched& RunWith(const char* mode)
    {
        Reset();
        m_slicing = SlicingHelper();
        m_gnbs = {};
        m_server = CreateObject<Node>();
        auto& cell = AddGnb({5}, Ideal(), {{"DelayBound", "70ms"}});
        const auto phone = AddPhone(0);
        CoreHelper().Install(m_server, m_gnbs);
        Stream(phone, DOWNLINK, Burst(50));
        {
            // It reads these only as it is made.
            Config::SetDefault("ns3::ConfigStore::Filename", StringValue(m_folder / "config.txt"));
            Config::SetDefault("ns3::ConfigStore::Mode", StringValue(mode));
            ConfigStore store;
            store.ConfigureAttributes();
        }
        Simulate(0.2);
        return cell;
    }

    Folder m_folder;
};

TEST_F(ConfigStoreTest, ASavedNetworkLoadsWithItsSlices)
{
    const auto fates = RunWith("Save").Fates(0);
    EXPECT_EQ(fates.size(), 50U);
    EXPECT_EQ(RunWith("Load").Fates(0), fates);

    const std::string text = m_folder.Read("config.txt");
    const std::string bound = "/SliceList/0/$ns3::slicing::Slice/DelayBound \"+7e+07ns\"";
    ASSERT_THAT(text, testing::HasSubstr(bound));
    m_folder.Write("config.txt",
                   boost::replace_all_copy(text, "DelayBound \"+7e+07ns\"", "DelayBound \"30ms\""));
    EXPECT_EQ(RunWith("Load").controller->GetSlice(0)->GetSla().delayBound, MilliSeconds(30));
}

} // namespace
} // namespace ns3::slicing
