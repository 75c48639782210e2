// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-law.h"

#include <fmt/core.h>

#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(Law);

std::string
Law::Range::Explain() const
{
    return highest == AMOUNT.highest && lowest == 0
               ? fmt::format("is negative, which {} cannot be", quantity)
               : fmt::format("is not {}, which is from {} to {}", quantity, lowest, highest);
}

TypeId
Law::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::Law").SetParent<Object>().SetGroupName("Slicing");
    return tid;
}

double
Law::DrawWhole(uint64_t step)
{
    return std::max(0.0, std::round(Draw(step)));
}

std::vector<double>
Law::GetProbabilities(uint64_t /* step */) const
{
    return {};
}

uint64_t
Law::GetEpoch(uint64_t /* step */) const
{
    return 0;
}

void
Law::Validate()
{
}

void
Law::ValidateRange(const Range& /* range */)
{
    Validate();
}

void
Law::SetStepDuration(Time /* duration */)
{
}

double
Law::Roll(uint64_t step, Dice& /* dice */)
{
    return Draw(step);
}

bool
Law::UsesDice() const
{
    return false;
}

bool
Law::IsZero() const
{
    return false;
}

} // namespace ns3::slicing
