// SPDX-License-Identifier: GPL-2.0-only

// Seeded damage to the files that are parsed.

#include "scenario-fixture.h"

#include "ns3/slicing-built-in.h"
#include "ns3/slicing-csv-reader.h"
#include "ns3/slicing-error.h"

#include <cmath>

namespace ns3::slicing
{
namespace
{

/// Replaces, removes or repeats a few stretches of a text.
std::string
Damage(std::string text, Random& random)
{
    using namespace std::string_literals;
    const std::array pieces{"\""s,   "'"s,          ","s, ";"s,    "\t"s,  "\n"s, "\r"s,
                            "."s,    "-"s,          "0"s, "9e99"s, "nan"s, "["s,  "]"s,
                            "{"s,    "}"s,          "="s, "|"s,    " "s,   "\0"s, "\xEF\xBB\xBF"s,
                            "\xFF"s, "4294967297"s, ""s};
    for (uint32_t edits = 1 + random.Below(3); edits > 0; --edits)
    {
        const std::size_t place = random.Below(text.size());
        text.replace(place,
                     random.Below(3),
                     random.Below(8) == 0 ? text.substr(random.Below(text.size()), 30)
                                          : pieces[random.Below(pieces.size())]);
    }
    return text;
}

/// Damages a text again and again. Each result is read, or refused with an Error naming its file.
template <typename Read>
void
Fuzz(const std::string& text, uint32_t cases, Read read)
{
    Folder folder;
    Random random(text.size());
    uint32_t refused = 0;
    for (uint32_t i = 0; i < cases && !testing::Test::HasFailure(); ++i)
    {
        const std::string damaged = Damage(text, random);
        SCOPED_TRACE(damaged);
        try
        {
            read(folder.Write("damaged", damaged));
        }
        catch (const Error& error)
        {
            EXPECT_THAT(error.what(), testing::HasSubstr("damaged"));
            ++refused;
        }
    }
    EXPECT_THAT(refused, testing::AllOf(testing::Gt(0), testing::Lt(cases)));
}

TEST(Fuzz, ADamagedScenarioIsReadOrRefused)
{
    for (const auto& text :
         {BUSY, GetBuiltInScenarios().at("multi-cell"), GetBuiltInScenarios().at("thesis-3")})
    {
        Fuzz(text, Cases(400), [](const std::string& file) { LoadScenario(file); });
    }
}

TEST(Fuzz, ADamagedCsvFileIsReadOrRefused)
{
    for (const auto* text : {"Load of a cell\ntime,\"rb, down\",x\n0.5,12,a\n1.5,1e1,b\n2.5,0,c\n",
                             "time;rb, down\r\n0,5;1.200,5\r\n\r\n1,5;3\r\n"})
    {
        Fuzz(text, Cases(2000), [](const std::string& file) {
            for (CsvFileReader reader(file, {"time", "rb, down"}); reader.NextRow();)
            {
                EXPECT_TRUE(std::isfinite(reader.GetNumber(0)));
                EXPECT_GE(reader.GetAmount(1), 0);
            }
        });
    }
}

} // namespace
} // namespace ns3::slicing
