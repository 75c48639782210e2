// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-cell-helper.h"

#include "slicing-builder.h"

#include "ns3/slicing-attributes.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-type-names.h"

namespace ns3::slicing
{

CellHelper::CellHelper(TypeId cellType)
    : m_cell(cellType.GetName()),
      m_controller(Controller::GetTypeId().GetName())
{
}

void
CellHelper::SetCellAttribute(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_cell, name, value);
}

void
CellHelper::SetControllerAttribute(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_controller, name, value);
}

void
CellHelper::SetAgent(const std::string& name)
{
    m_agent = ObjectFactory(FindType(Agent::GetTypeId(), name).GetName());
    m_sharedAgent = nullptr;
}

void
CellHelper::SetAgentAttribute(const std::string& name, const AttributeValue& value)
{
    if (!m_agent.IsTypeIdSet() || m_sharedAgent)
    {
        Fail("name the agent with SetAgent before setting its attribute ", name);
    }
    SetChecked(m_agent, name, value);
}

void
CellHelper::SetAgent(Ptr<Agent> agent)
{
    m_sharedAgent = agent;
}

Ptr<Slice>
CellHelper::AddSlice(const std::string& name,
                     Service service,
                     const std::vector<std::pair<std::string, std::string>>& attributes)
{
    auto slice = CreateObject<Slice>();
    slice->name = name;
    slice->service = service;
    for (const auto& [key, text] : attributes)
    {
        SetChecked(*slice, key, text);
    }
    AddSlice(slice);
    return slice;
}

void
CellHelper::AddSlice(Ptr<Slice> slice)
{
    for (const auto& controller : m_controllers)
    {
        controller->AddSlice(slice);
    }
    m_slices.push_back(slice);
}

Ptr<Controller>
CellHelper::Control(Ptr<Cell> cell, std::optional<uint32_t> id)
{
    if (!m_sharedAgent && !m_agent.IsTypeIdSet())
    {
        SetAgent(DEFAULT_AGENT);
    }
    auto controller = m_controller.Create<Controller>();
    ControlCell(*controller,
                id.value_or(m_controllers.size()),
                cell,
                m_sharedAgent ? m_sharedAgent : m_agent.Create<Agent>());
    for (const auto& slice : m_slices)
    {
        controller->AddSlice(slice);
    }
    controller->Start();
    return m_controllers.emplace_back(controller);
}

std::vector<Ptr<Controller>>
CellHelper::GetControllers() const
{
    return m_controllers;
}

int64_t
CellHelper::AssignStreams(int64_t stream) const
{
    int64_t used = 0;
    for (const auto& controller : m_controllers)
    {
        used += controller->GetAgent()->AssignStreams(stream + used);
    }
    return used;
}

} // namespace ns3::slicing
