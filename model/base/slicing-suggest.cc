// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-suggest.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace ns3::slicing
{

namespace
{

size_t
EditDistance(const std::string& a, const std::string& b)
{
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (char letter : a)
    {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b.size(); ++j)
        {
            size_t replaced = diagonal + (letter == b[j] ? 0 : 1);
            diagonal = row[j + 1];
            row[j + 1] = std::min({replaced, row[j] + 1, diagonal + 1});
        }
    }
    return row.back();
}

} // namespace

std::string
FoldName(const std::string& name)
{
    std::string folded;
    for (unsigned char letter : name)
    {
        if (letter != '-' && letter != '_' && letter != ' ')
        {
            folded += static_cast<char>(std::tolower(letter));
        }
    }
    return folded;
}

std::string
Suggest(const std::string& wrong, const std::vector<std::string>& known)
{
    const std::string folded = FoldName(wrong);
    const std::string* best = nullptr;
    size_t bestDistance = std::max<size_t>(2, folded.size() / 3) + 1;
    std::string list;
    for (const auto& name : known)
    {
        size_t distance = EditDistance(folded, FoldName(name));
        if (distance < bestDistance && distance < name.size())
        {
            best = &name;
            bestDistance = distance;
        }
        list += (list.empty() ? "; known names: " : ", ") + name;
    }
    return best ? "; did you mean '" + *best + "'?" : list;
}

} // namespace ns3::slicing
