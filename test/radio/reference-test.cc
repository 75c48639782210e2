// SPDX-License-Identifier: GPL-2.0-only

// Holds the PHY against the figures of utils/validation/reference, and prints the errors that
// doc/validation.md gives.

#include "ns3/slicing-block-error.h"
#include "ns3/slicing-csv-rows.h"
#include "ns3/slicing-decoding-time.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>

namespace ns3::slicing
{

namespace
{

/// \return the rows of a file of reference figures, without its header
std::vector<std::vector<std::string>>
ReadReference(const std::string& name)
{
    CsvRows file(SLICING_REFERENCE "/" + name, ',');
    std::vector<std::vector<std::string>> rows;
    for (file.Next(); file.Next();)
    {
        auto& row = rows.emplace_back();
        for (std::size_t i = 0; i < file.GetSize(); ++i)
        {
            row.emplace_back(file[i]);
        }
    }
    return rows;
}

struct Errors
{
    void Add(double error)
    {
        ++count;
        within += std::abs(error) <= 0.3;
        worst = std::max(worst, std::abs(error));
    }

    int count{0};
    int within{0}; //!< of 0.3 dB
    double worst{0};
};

/// \return the errors in dB against a source, by the label that each of its points is given
template <typename Label>
std::map<std::string, Errors>
CompareCurves(BlockErrorModel::Curves curves, const std::string& source, double target, Label label)
{
    std::map<std::string, Errors> errors;
    for (const auto& row : ReadReference("block-errors.csv"))
    {
        if (const auto& sinr = row.at(target == 0.1 ? 6 : 7); row[0] == source && !sinr.empty())
        {
            const uint32_t table = std::stoul(row[1]);
            const uint32_t index = std::stoul(row[2]);
            const Mcs mcs = GetMcsTable(table).at(index);
            const double bits = std::stod(row[5]);
            const double own = BlockErrorModel(curves, table)
                                   .GetSinr(target, index, bits, bits / mcs.Efficiency());
            errors[label(index, mcs, bits)].Add(10 * std::log10(own) - std::stod(sinr));
        }
    }
    for (const auto& [name, e] : errors)
    {
        std::cout << source << " at " << 100 * target << "%, " << name << ": " << e.within << " of "
                  << e.count << " within 0.3 dB, worst " << e.worst << " dB\n";
    }
    return errors;
}

TEST(Reference, BlockErrorsOf5gLena)
{
    // None of these sizes was fitted on, but for the top MCS of each table, which has too few.
    auto bySize = [](uint32_t, Mcs mcs, double bits) {
        if (bits > 500)
        {
            return "large";
        }
        return mcs.rateTimes1024 <= 0.67 * 1024 && mcs.modulationOrder < 8 ? "small"
                                                                           : "small at a high rate";
    };
    const auto tenth = CompareCurves(BlockErrorModel::LENA, "5g-lena", 0.1, bySize);
    EXPECT_GT(tenth.at("large").count, 100);
    EXPECT_LE(tenth.at("large").worst, 0.3);
    // Among small blocks, 5G-LENA's own neighbouring sizes differ by up to 0.7 and 2.7 dB.
    EXPECT_LE(tenth.at("small").worst, 0.35);
    EXPECT_LE(tenth.at("small at a high rate").worst, 2.7);
    EXPECT_LE(CompareCurves(BlockErrorModel::LENA, "5g-lena", 0.01, bySize).at("large").worst, 0.5);
}

TEST(Reference, BlockErrorsOfSionna)
{
    const auto errors =
        CompareCurves(BlockErrorModel::SIONNA, "sionna", 0.1, [](uint32_t index, Mcs, double) {
            return index % 2 ? "held out" : "fitted";
        });
    // The reference is interpolated between samples that are 1.6 dB or more apart.
    EXPECT_LE(errors.at("held out").worst, 0.8);
    EXPECT_GE(errors.at("held out").within, 0.8 * errors.at("held out").count);
}

TEST(Reference, TheDefaultCurvesLieNearOpenAirInterfaces)
{
    const auto errors =
        CompareCurves(BlockErrorModel::LENA, "oai", 0.1, [](uint32_t, Mcs mcs, double) {
            return mcs.modulationOrder == 2 ? "QPSK" : "QAM";
        });
    // One step of the MCS is about 1 dB.
    EXPECT_LE(errors.at("QAM").worst, 1.5);
}

TEST(Reference, DecodingTimesOfVrain)
{
    std::map<bool, double> worst;
    for (const auto& row : ReadReference("vrain.csv"))
    {
        // LTE's uplink, on 45 RBs of 144 elements and with no more than 16QAM.
        const int index = std::stoi(row[0]);
        const uint32_t order = index <= 10 ? 2 : 4;
        const double efficiency = std::stod(row[2]) * 1000 / (45 * 144);
        const double own = DecodingTime({order, efficiency / order * 1024})
                               .Get(std::pow(10, std::stod(row[1]) / 10));
        double& error = worst[index % 4 != 0];
        error = std::max(error, std::abs(own / std::stod(row[3]) - 1));
    }
    std::cout << "worst error: fitted " << worst.at(false) << ", held out " << worst.at(true)
              << "\n";
    EXPECT_LE(worst.at(false), 0.15);
    EXPECT_LE(worst.at(true), 0.15);
}

} // namespace

} // namespace ns3::slicing
