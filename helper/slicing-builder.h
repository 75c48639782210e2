// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_BUILDER_H
#define SLICING_BUILDER_H

#include "ns3/mobility-model.h"
#include "ns3/slicing-gnb-net-device.h"

namespace ns3::slicing
{

// The steps that put a network together. The helpers and the scenario loader both take them, and
// differ only in where the objects' attributes come from.

/// Puts a gNB at a place in the air that it shares with others.
void PlaceGnb(Gnb& gnb, Ptr<RadioEnvironment> environment, Ptr<MobilityModel> mobility);

/// Gives a controller its number, its cell and its agent, which may be null. Its slices come next.
void ControlCell(Controller& controller, uint32_t id, Ptr<Cell> cell, Ptr<Agent> agent);

/// Gives a UE its place and its default slice.
void PlaceUe(Ue& ue, Ptr<MobilityModel> mobility, const std::string& slice);

/// Makes a controller's Gnb a net device of a node.
Ptr<GnbNetDevice> InstallGnbDevice(Ptr<Node> node, Ptr<Controller> controller);

/// Attaches a UE, which has been placed, to its home gNB, and gives its device to a node.
void InstallUeDevice(Ptr<Node> node, Ptr<UeNetDevice> device, Ptr<GnbNetDevice> home);

} // namespace ns3::slicing

#endif // SLICING_BUILDER_H
