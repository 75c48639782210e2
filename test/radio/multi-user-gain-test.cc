// SPDX-License-Identifier: GPL-2.0-only

#include "radio-fixture.h"

namespace ns3::slicing
{

namespace
{

using MultiUserGain = RadioTest;

TEST_F(MultiUserGain, AnRbgGoesToTheBestOfItsUes)
{
    // The greatest of n exponential gains has a mean of 1 + 1/2 + ... + 1/n.
    for (auto [count, harmonic] : {std::pair{1, 1.0}, {2, 1.5}, {4, 25.0 / 12}})
    {
        const auto environment = Make<Object>("RadioEnvironment",
                                              {{"Fading", "true"},
                                               {"ReceiveAntennas", "1"},
                                               {"DelaySpread", "1us"},
                                               {"Doppler", "50"}});
        auto& cell = AddCell({{"Environment", environment},
                              At({0, 0, 25}),
                              {"TxPower", "-2"},
                              {"Bler", "0"},
                              {"RbgScheduling", "true"},
                              {"CqiPeriod", "0s"},
                              {"CqiDelay", "0s"},
                              {"ControlChannelElements", "0"}});
        const SliceId slice = cell.AddSlice(51, {{"Scheduler", "MaxRate"}});
        std::vector<Ptr<Ue>> ues;
        while (static_cast<int>(ues.size()) < count)
        {
            ues.push_back(Flood(AddUe(cell, slice, {At({100, 0, 1.5})})));
        }
        Simulate(3);
        double sum = 0;
        double rbgs = 0;
        for (const auto& grant : cell.grants)
        {
            UeChannel& channel = ues.at(grant.ue - 1)->GetChannel();
            const float* sinrs = channel.GetSubbandSinrs(DOWNLINK, grant.time);
            for (uint64_t left = grant.rbgs; left != 0; left &= left - 1, ++rbgs)
            {
                sum += sinrs[__builtin_ctzll(left)] / channel.GetMeanSinr(DOWNLINK);
            }
        }
        EXPECT_NEAR(sum / rbgs / harmonic, 1, 0.05) << count << " UEs";
        Reset();
    }
}

} // namespace

} // namespace ns3::slicing
