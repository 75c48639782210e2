// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-seeded-law.h"

#include "ns3/double.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-seed.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

TypeId
SeededLaw::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::SeededLaw").SetParent<Law>().SetGroupName("Slicing");
    return tid;
}

SeededLaw::SeededLaw()
    : m_dice(DrawSeed())
{
}

double
SeededLaw::Draw(uint64_t step)
{
    return Roll(step, m_dice);
}

bool
SeededLaw::UsesDice() const
{
    return true;
}

int64_t
SeededLaw::AssignStreams(int64_t stream)
{
    m_dice = Dice(DrawSeed(stream));
    return 1;
}

TypeId
FamilyLaw::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::FamilyLaw").SetParent<SeededLaw>().SetGroupName("Slicing");
    return tid;
}

TypeId
FamilyLaw::AddMean(TypeId tid, const std::string& name, const std::string& help, double lowest)
{
    return tid.SetParent<FamilyLaw>().SetGroupName("Slicing").AddAttribute(
        name,
        help,
        DoubleValue(1),
        MakeDoubleAccessor(&FamilyLaw::m_mean),
        MakeDoubleChecker<double>(lowest, LARGEST_PARAMETER));
}

void
FamilyLaw::ValidateRange(const Range& range)
{
    Validate();
    ValidateMean(GetMean(), range);
}

void
FamilyLaw::ValidateMean(double mean, const Range& range) const
{
    if (!range.Contains(mean))
    {
        Fail(GetInstanceTypeId().GetName(), ": the mean, ", mean, ", ", range.Explain());
    }
}

double
FamilyLaw::Roll(uint64_t /* step */, Dice& dice)
{
    return RollAround(GetMean(), dice.random);
}

bool
FamilyLaw::IsZero() const
{
    return GetMean() == 0 && GetCeiling(0) == 0;
}

double
FamilyLaw::GetMean() const
{
    return m_mean;
}

std::vector<double>
FamilyLaw::GetProbabilities(uint64_t /* step */) const
{
    return GetProbabilitiesAround(GetMean());
}

std::vector<double>
FamilyLaw::GetProbabilitiesAround(double mean) const
{
    const double last = std::max(0.0, std::round(GetCeiling(mean)));
    if (last > 1e6)
    {
        return {};
    }
    std::vector<double> probabilities;
    double before = 0;
    for (int whole = 0; whole < last; ++whole)
    {
        double upTo = std::max(before, GetProbabilityBelow(mean, whole + 0.5));
        probabilities.push_back(upTo - before);
        before = upTo;
    }
    probabilities.push_back(1 - before);
    return probabilities;
}

} // namespace ns3::slicing
