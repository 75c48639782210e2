// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-environment.h"

#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-csv-output.h"
#include "ns3/slicing-observation.h"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

namespace ns3::slicing
{

namespace
{

/// Lets a share such as 1 - 0.7 - 0.3 pass.
constexpr double ROUNDING = 1e-6;

/// \return how many of the slices' fields, from the first, are the standard ones
std::size_t
CountStandardFields()
{
    const auto& fields = GetSliceFields();
    return std::count_if(fields.begin(), fields.end(), [](const auto& field) {
        return field.standard;
    });
}

} // namespace

Environment::Environment(Scenario scenario, const Encoding& encoding)
    : m_scenario(std::move(scenario)),
      m_cells(m_scenario.layout->cells),
      m_rows(encoding.maxSlices > 0 ? encoding.maxSlices : m_scenario.slices.size()),
      m_resources(encoding.resources)
{
    if (m_rows < m_scenario.slices.size() || m_rows > MAX_SLICES)
    {
        Fail("max_slices is ",
             m_rows,
             ", but must be from ",
             m_scenario.slices.size(),
             ", the number of slices in ",
             m_scenario.name,
             ", to ",
             MAX_SLICES);
    }
    Build(RngSeedManager::GetRun());
    const auto controller = m_simulation->GetControllers().front();
    for (SliceId id = 0; id < controller->GetNSlices(); ++id)
    {
        m_names.push_back(controller->GetSlice(id)->name);
    }
    if (m_resources == 0)
    {
        ListActions(encoding.actionStep);
    }
    Close();
    m_observation.resize(m_cells * m_rows * GetObservationColumns().size());
    m_frame.resize((1 + CountStandardFields()) * m_cells * m_rows);
}

void
Environment::Build(uint64_t run)
{
    Close();
    RngSeedManager::SetRun(run);
    m_simulation = std::make_unique<Simulation>(m_scenario);
    m_thread = std::this_thread::get_id();
}

void
Environment::ListActions(uint32_t step)
{
    for (SliceId id = 0; id < m_names.size(); ++id)
    {
        const auto slice = m_simulation->GetControllers().front()->GetSlice(id);
        if (m_scenario.slices[id].churn || !slice->start.IsZero() || !slice->stop.IsZero())
        {
            Fail("discrete actions need a fixed set of slices, but '",
                 slice->name,
                 "' comes or goes; use actions=\"shares\"");
        }
    }
    m_table.emplace(m_simulation->Prepare(), step);
}

void
Environment::Reset(uint64_t run)
{
    Build(run);
    Observe();
}

void
Environment::Close()
{
    m_simulation.reset();
}

Allocation
Environment::Decode(const CellState& state, const std::vector<double>& action) const
{
    if (m_table)
    {
        const double number = action.at(state.cell);
        if (!(number >= 0 && number < m_table->GetSize()))
        {
            Fail("there is no action ", number, ": they run from 0 to ", m_table->GetSize() - 1);
        }
        return m_table->Decode(static_cast<uint32_t>(number), state);
    }
    std::vector<double> shares(m_resources * m_rows);
    for (std::size_t i = 0; i < shares.size(); ++i)
    {
        shares[i] = action.at(state.cell * shares.size() + i);
        if (!(shares[i] >= -ROUNDING && shares[i] <= 1 + ROUNDING))
        {
            Fail("entry ", i, " of the action is ", shares[i], ", but must be a share from 0 to 1");
        }
    }
    return DecodeShares(state, m_rows, shares);
}

double
Environment::Step(const std::vector<double>& action)
{
    if (!m_simulation || m_simulation->GetFrames() >= m_scenario.run->frames)
    {
        Fail("no episode is under way; call reset() first");
    }
    if (m_thread != std::this_thread::get_id())
    {
        Fail("ns-3 runs an episode on one thread; call step() on the thread that called reset()");
    }
    std::vector<Allocation> allocations;
    for (uint32_t cell = 0; cell < m_cells; ++cell)
    {
        allocations.push_back(Decode(m_simulation->GetState(cell), action));
    }
    try
    {
        const double reward = m_simulation->Step(allocations);
        Record();
        Observe();
        return reward;
    }
    catch (...)
    {
        Close();
        throw;
    }
}

void
Environment::Record()
{
    std::fill(m_frame.begin(), m_frame.end(), 0);
    for (uint32_t cell = 0; cell < m_cells; ++cell)
    {
        const CellState& state = m_simulation->GetState(cell);
        for (const auto& slice : state.slices)
        {
            std::size_t place = cell * m_rows + slice.id;
            m_frame[place] = 1;
            for (auto field = GetSliceFields().begin(); field->standard; ++field)
            {
                m_frame[place += m_cells * m_rows] = field->get(state, slice);
            }
        }
    }
}

void
Environment::Observe()
{
    for (uint32_t cell = 0; cell < m_cells; ++cell)
    {
        EncodeObservation(m_simulation->Prepare(cell),
                          m_rows,
                          &m_observation[cell * m_observation.size() / m_cells]);
    }
}

const std::vector<float>&
Environment::GetObservation() const
{
    return m_observation;
}

const std::vector<double>&
Environment::GetFrame() const
{
    return m_frame;
}

std::vector<std::string>
Environment::GetFrameColumns()
{
    std::vector<std::string> names{"active"};
    for (auto field = GetSliceFields().begin(); field->standard; ++field)
    {
        names.push_back(field->name);
    }
    return names;
}

const Scenario&
Environment::GetScenario() const
{
    return m_scenario;
}

const std::vector<std::string>&
Environment::GetSliceNames() const
{
    return m_names;
}

uint32_t
Environment::GetRows() const
{
    return m_rows;
}

uint32_t
Environment::GetActions() const
{
    return m_table ? m_table->GetSize() : 0;
}

} // namespace ns3::slicing
