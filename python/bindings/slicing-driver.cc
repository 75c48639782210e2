// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-driver.h"

#include "ns3/boolean.h"
#include "ns3/object-factory.h"
#include "ns3/pointer.h"
#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-attributes.h"
#include "ns3/slicing-streams.h"
#include "ns3/slicing-type-names.h"

#include <utility>

namespace ns3::slicing
{

namespace
{

using Outcomes = std::shared_ptr<std::map<std::string, Driver::Outcome>>;

class ExternalCell : public Cell
{
  public:
    ExternalCell(const Capacity& capacity, Outcomes outcomes)
        : m_capacity(capacity),
          m_outcomes(std::move(outcomes))
    {
    }

    Capacity Configure() override
    {
        return m_capacity;
    }

    void AddSlice(SliceId /* id */, Ptr<const Slice> /* slice */) override
    {
    }

    void BeginFrame(const CellState& /* state */) override
    {
    }

    void EndFrame(CellState& state) override
    {
        for (auto& s : state.slices)
        {
            s.report = m_outcomes->at(s.slice->name).report;
            s.report.delayBound = GetDelayBound(*s.slice);
        }
    }

  private:
    const Capacity m_capacity;
    const Outcomes m_outcomes;
};

/// Gives each reported reward once, to the controller. Whoever else asks wants a formula.
class ExternalReward : public RewardFunction
{
  public:
    explicit ExternalReward(Outcomes outcomes)
        : m_outcomes(std::move(outcomes))
    {
    }

    Reward Evaluate(const Slice& slice,
                    const Capacity& /* capacity */,
                    const Quota& /* quota */,
                    const SliceReport& /* report */) const override
    {
        const auto outcome = m_outcomes->extract(slice.name);
        if (!outcome)
        {
            Fail("this agent needs the reward's formula, which another simulator does not give");
        }
        return outcome.mapped().reward;
    }

  private:
    const Outcomes m_outcomes;
};

void
SetAll(Object& object, const Driver::Attributes& attributes)
{
    for (const auto& [name, text] : attributes)
    {
        SetChecked(object, name, text);
    }
}

} // namespace

Driver::Driver(const std::string& agent,
               const Attributes& attributes,
               uint64_t run,
               const Capacity& capacity,
               Time frameDuration)
    : m_capacity(capacity),
      m_frameDuration(frameDuration),
      m_agent(ObjectFactory(FindType(Agent::GetTypeId(), agent).GetName()).Create<Agent>()),
      m_outcomes(std::make_shared<Outcomes::element_type>())
{
    SetAll(*m_agent, attributes);
    for (const auto& [name, text] : attributes)
    {
        m_chosen.insert(name);
    }
    // An environment in this process may still draw from its own run.
    const uint64_t other = RngSeedManager::GetRun();
    RngSeedManager::SetRun(run);
    m_agent->AssignStreams(GetStream(StreamUse::AGENT));
    RngSeedManager::SetRun(other);
    Reset();
}

void
Driver::Reset()
{
    const auto cell = CreateObject<ExternalCell>(m_capacity, m_outcomes);
    cell->SetAttribute("FrameDuration", TimeValue(m_frameDuration));
    const auto earlier = std::exchange(m_controller, CreateObject<Controller>());
    m_controller->SetAttribute("Reward", PointerValue(CreateObject<ExternalReward>(m_outcomes)));
    m_controller->SetAttribute("TieProcessing", BooleanValue(m_capacity.processingTied));
    m_controller->SetCell(cell);
    m_controller->SetAgent(m_agent);
    for (SliceId id = 0; id < m_refusals.size(); ++id)
    {
        m_controller->AddSlice(earlier->GetSlice(id));
        m_refusals[id] = 0;
    }
    m_running = false;
}

void
Driver::AddSlice(const Attributes& attributes)
{
    const auto slice = CreateObject<Slice>();
    SetAll(*slice, attributes);
    if (!slice->start.IsZero() || !slice->stop.IsZero())
    {
        Fail("slice '",
             slice->name,
             "': the other simulator keeps the time, so call arrive() and "
             "leave() in place of Start and Stop");
    }
    m_controller->AddSlice(slice);
    m_refusals.push_back(0);
    m_validated = false;
}

void
Driver::SetPresent(const std::string& slice, bool present)
{
    const SliceId id = m_controller->FindSlice(slice);
    present ? m_controller->Arrive(id) : m_controller->Leave(id);
}

void
Driver::ExpectNoFrame(const char* call) const
{
    if (m_running)
    {
        Fail("a frame is under way; call observe() before ", call);
    }
}

const CellState&
Driver::Decide()
{
    ExpectNoFrame("the next decide()");
    if (!m_validated)
    {
        m_controller->Validate();
        m_validated = true;
    }
    const CellState& state = m_controller->Prepare();
    for (SliceId id = 0; id < m_refusals.size(); ++id)
    {
        const uint64_t refusals = m_controller->GetRefusals(id);
        if (std::exchange(m_refusals[id], refusals) != refusals)
        {
            Fail("slice '",
                 m_controller->GetSlice(id)->name,
                 "' is refused, as its MinRb does not "
                 "fit beside the others'; decide() again to go on without it");
        }
    }
    m_controller->BeginFrame();
    m_running = true;
    return state;
}

void
Driver::Observe(std::map<std::string, Outcome> outcomes)
{
    if (!m_running)
    {
        Fail("no frame is under way; call decide() before observe()");
    }
    for (const auto& [name, outcome] : outcomes)
    {
        if (!m_controller->IsActive(m_controller->FindSlice(name)))
        {
            Fail("there is a report for slice '", name, "', which is absent in this frame");
        }
    }
    for (const auto& s : m_controller->Prepare().slices)
    {
        if (outcomes.count(s.slice->name) == 0)
        {
            Fail("there is no report for slice '", s.slice->name, "'");
        }
    }
    *m_outcomes = std::move(outcomes);
    m_running = false;
    m_controller->EndFrame();
}

void
Driver::Save(const std::string& file)
{
    ExpectNoFrame("save()");
    m_agent->Save(file);
}

void
Driver::Load(const std::string& file)
{
    ExpectNoFrame("load()");
    m_agent->Load(file, m_chosen);
    m_validated = false;
}

Agent&
Driver::GetAgent()
{
    return *m_agent;
}

} // namespace ns3::slicing
