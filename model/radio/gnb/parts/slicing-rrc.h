// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_RRC_H
#define SLICING_RRC_H

#include "../../mac/entity/slicing-mac.h"
#include "../../rlc/entity/slicing-rlc.h"
#include "slicing-ue-bearers.h"

namespace ns3::slicing
{

/// Keeps a cell's UEs, and sets up and releases their bearers in the RLC and the MAC.
class Rrc
{
  public:
    /// Packets that go with a UE to another cell.
    using Packets = std::vector<std::pair<Bearer*, Sdu>>;

    Rrc(Rlc& rlc, Mac& mac, CellMeters& meters);

    /// \return the UEs by id
    const std::map<uint32_t, Ptr<Ue>>& GetUes() const
    {
        return m_ues;
    }

    /// \return the name of a slice that the UE has joined and this cell lacks, or null
    const std::string* FindMissingSlice(const Ue& ue) const;

    void Add(Ptr<Ue> ue);
    void SetUp(Ue& ue, uint32_t session);

    /// \return its packets, withdrawn from the meters
    Packets Remove(Ue& ue, Nanos now);

    /// Drops the packets of a UE that leaves or is switched off.
    static void Empty(Ue& ue, Nanos now);
    void SetPresent(Ue& ue, bool present, Nanos now);

    /// Keeps a UE that has just been handed over from being scheduled until a time.
    static void Interrupt(Ue& ue, Nanos now, Nanos until);

    /// Drops the packets of the slices that have left, and starts the reserved grants of new ones.
    void BeginFrame(const CellState& state);

    /// \return the packets in the slice's RLC entities
    uint64_t CountPackets(SliceId id, Direction direction) const;

    /// As PacketCell::DescribeUes.
    void DescribeUes(CellState& state, bool radio, Nanos now);

  private:
    template <typename Visit>
    void ForEachBearerOf(SliceId id, Visit visit) const;
    void ListUes();
    void DescribeRadio(Ue& ue, uint32_t session, Nanos now, UeReport& report) const;
    static void Empty(Bearer& bearer, Nanos now);

    Rlc& m_rlc;
    Mac& m_mac;
    CellMeters& m_meters;
    std::map<uint32_t, Ptr<Ue>> m_ues;
    std::vector<SliceId> m_activeSlices;
    /// By slice, a blank report for each UE, since to copy them is cheaper than to make them.
    std::vector<std::vector<UeReport>> m_blanks;
    bool m_listed{false}; //!< those are up to date
};

} // namespace ns3::slicing

#endif // SLICING_RRC_H
