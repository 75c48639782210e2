// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TORCH_SCRIPT_AGENT_H
#define SLICING_TORCH_SCRIPT_AGENT_H

#include "slicing-action-table.h"

#include "ns3/slicing-agent.h"
#include "ns3/slicing-fields.h"
#include "ns3/slicing-learn.h"

namespace ns3::slicing
{

/**
 * Runs a TorchScript policy on EncodeObservation's values, as a float tensor of one row. An answer
 * of floats goes to DecodeShares, and an integer is a row of the ActionTable.
 */
class TorchScriptAgent : public Agent
{
  public:
    static TypeId GetTypeId();

    void Validate(const CellState& state) override;
    Allocation Decide(const CellState& state) override;

  private:
    std::unique_ptr<learn::Script> Open() const;
    Allocation Run(learn::Script& script, const CellState& state);
    void Serialize(Archive& archive) override;

    std::string m_file;
    std::string m_fieldNames;
    std::vector<const SliceField*> m_fields;
    uint32_t m_maxSlices{};
    uint32_t m_actionStep{};
    uint32_t m_slicesSeen{0};
    std::map<uint32_t, std::unique_ptr<learn::Script>> m_scripts; //!< by cell
    std::vector<float> m_observation;
    std::map<std::pair<uint32_t, std::size_t>, ActionTable> m_tables; //!< by spare RBs and slices
};

} // namespace ns3::slicing

#endif // SLICING_TORCH_SCRIPT_AGENT_H
