// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_UE_METERS_H
#define SLICING_UE_METERS_H

#include "ns3/slicing-report.h"

#include <unordered_map>
#include <vector>

namespace ns3::slicing
{

/// Counts the packets and grants of each UE of a slice, frame by frame.
class UeMeters
{
  public:
    /// A packet that has been delivered, or will be.
    struct Delivery
    {
        uint32_t ue;
        Direction direction;
        uint32_t bytes;
        Nanos time;
        Nanos delay;
        bool late;
    };

    void BeginFrame(Nanos start, Nanos end);

    /// Notes that a UE has become present in this cell, or has ceased to be.
    void SetPresent(uint32_t ue, bool present, Nanos now);

    void Offer(uint32_t ue, Direction direction, uint32_t bytes);
    void Transmit(uint32_t ue, Direction direction, double rbs, uint32_t mcs, bool retransmission);
    void Deliver(const Delivery& packet);
    void Drop(uint32_t ue, Direction direction);

    /**
     * Puts the frame's counts into the reports, adds one for each UE that was counted but has left,
     * and sorts them by id.
     * \param slots those of a mean frame
     * \return whether a UE is present for the first time
     */
    bool Report(std::vector<UeReport>& ues, PerDirection<double> slots);

    /// Forgets the frame.
    void Clear();

  private:
    struct Counts
    {
        /// With sums in place of the means.
        PerDirection<UeLinkReport> link;
        double presentShare{0}; //!< beyond that of a UE that was all the frame as it is at the end
        uint32_t ue{0};
        PerDirection<bool> counted{}; //!< in this frame
        bool seen{false};             //!< it has been present
    };

    [[gnu::noinline]] Counts& LookUp(uint32_t ue);
    Counts& Find(uint32_t ue);
    /// Clears a UE's counts, at its first packet or grant of a frame.
    [[gnu::noinline]] void Begin(Counts& counts, Direction direction);
    UeLinkReport& Get(uint32_t ue, Direction direction);
    /// \return whether anything was counted
    static bool Fill(UeReport& ue, const Counts& counts, PerDirection<double> slots);

    std::unordered_map<uint32_t, Counts> m_ues;
    std::array<Counts*, 64> m_recent{}; //!< by the low bits of the id; a hash table would divide
    std::vector<Counts*> m_counted;
    std::vector<Delivery> m_coming;
    Nanos m_frameStart{0};
    Nanos m_frameEnd{0};
};

} // namespace ns3::slicing

#endif // SLICING_UE_METERS_H
