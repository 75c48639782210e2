// SPDX-License-Identifier: GPL-2.0-only

// What the manual's C++ listings assume. Listings of statements become functions in `script`.

#include "ns3/core-module.h"
#include "ns3/slicing-module.h"

#include <iostream>

using namespace ns3;
using namespace ns3::slicing;

namespace script
{

struct Variables
{
    SlicingHelper slicing;
    Ptr<Node> server;
    NodeContainer gnbs;
    NodeContainer viewers;
    NodeContainer robots;
    NodeContainer meters;
    NodeContainer phones;
};

} // namespace script
