// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_MAC_SLICE_H
#define SLICING_MAC_SLICE_H

#include "slicing-bearer.h"
#include "slicing-control-channel.h"
#include "slicing-deferred-bearers.h"

#include "ns3/slicing-ledger.h"
#include "ns3/slicing-processing-pool.h"
#include "ns3/slicing-radio-environment.h"

#include <deque>
#include <memory>

namespace ns3::slicing
{

class SliceScheduler;

/// What the MAC works with. The gNB owns it all.
struct MacContext
{
    const RadioParameters& parameters;
    const Carrier& carrier;
    const RadioEnvironment& environment;
    Ledger& ledger;
    ProcessingPool& processing;
    CellMeters& meters;
};

/// A slot or mini-slot in one direction, as it is being scheduled.
struct SlotTime
{
    SlotTime() = default;

    /// The uplink's delay from grant to data is served before, in Signalling.
    SlotTime(const MacContext& context, Direction direction, int64_t slot)
        : number(slot),
          airNumber(slot + context.parameters.SlotsToAir(direction)),
          decided(context.carrier.Start(slot)),
          format(context.carrier.Format(direction, airNumber))
    {
    }

    int64_t number{0};
    int64_t airNumber{0};
    Nanos decided{0};
    const SlotFormat* format{nullptr}; //!< null if it does not carry the direction
};

/// A transport block from its first transmission until it is received or given up.
struct HarqProcess
{
    HarqProcess(Bearer& owner, int64_t slot)
        : bearer(&owner),
          firstSlot(slot)
    {
    }

    Bearer* bearer;
    int64_t firstSlot;
    RlcPdu pdu{};
    TransportBlock block{};
    Transmission transmission; //!< the present one: its weakest power, and all its RBGs so far
    double work{0};            //!< the processing of one RB
    uint16_t widest{0};        //!< the RBs that its sender has the power for
    uint8_t repetitions{0};    //!< that are left of this attempt
    uint8_t attempts{0};       //!< that are over
    bool announced{true};      //!< the attempt needs no more of the control channel
    bool received{false};      //!< by a repetition that was not the last
    uint32_t usesOwed{0};      //!< of the next transmission, which a small quota spreads over slots
    int64_t due{0};            //!< the first slot of that
    int64_t lastSlot{0};       //!< in which the latest transmission was decided
    Nanos decoded{0};          //!< when the receiver is done with that
};

/**
 * Whose turn it is to spend an account of processing. A small share saves up for an RB over several
 * slots, and the direction whose RBs are less work would always spend the savings first.
 */
struct ProcessingTurn
{
    Direction last{DOWNLINK}; //!< to spend
    double keptWork{0};       //!< of the RB that the other direction waits for
    int64_t keptUntil{-1};    //!< the slot in which that direction can ask again
};

/// One slice in one direction, as the parts of the MAC share it.
struct MacSlice
{
    // From the slice's attributes.
    SliceId id;
    Direction direction;
    SliceStatistics* statistics;
    SliceScheduler* scheduler; //!< that of slots, or that of mini-slots
    const McsRule* mcsRule;
    UplinkAccess
        access{};     //!< in the downlink, a configured grant stands for semi-persistent scheduling
    bool isDynamic{}; //!< new data needs the control channel
    int64_t period{}; //!< of its occasions, in slots; 0 if the gNB sees the queues
    uint32_t reservedRbs{};
    uint32_t repetitions{};
    uint32_t blockHeader{};
    uint32_t band{};  //!< its RBs
    uint32_t step{1}; //!< a need is a multiple of this

    // From the agent.
    Ptr<const UeScheduler> ueScheduler{};
    std::shared_ptr<const SliceControl> control{};
    int32_t mcsOffset{0};
    int32_t maxMcs{0};

    // In this slot.
    ProcessingPool::Account* account{nullptr};
    ControlShare controlShare{};
    std::size_t assessed{0}; //!< how many of the backlog have their need set
    uint32_t newRbs{0};      //!< the sum of those needs

    std::vector<Bearer*> backlog{}; //!< those with bytes that the gNB knows of
    DeferredBearers deferred{};     //!< likewise, but taken out of the backlog for a while
    uint64_t listings{0};
    std::size_t served{0};                     //!< the bearers that its last ranking gave RBs
    std::deque<HarqProcess> retransmissions{}; //!< in the order in which they are due
    uint32_t carriedRbs{0};                    //!< that it was granted, but that made no whole RBG
    uint64_t turns{0};
    std::shared_ptr<ProcessingTurn> processingTurn{std::make_shared<ProcessingTurn>()};
    uint32_t ues{0};

    /// \return whether its grants follow buffer status reports
    bool ReportsBuffers() const
    {
        return direction == UPLINK && access != CONFIGURED_GRANT;
    }

    bool IsBusy() const
    {
        return !backlog.empty() || !retransmissions.empty() || deferred.GetBest();
    }

    /// \return for how many of the RBs, each of this much work, it has the processing
    uint32_t Afford(uint32_t rbs, double work, const SlotTime& slot) const
    {
        if (slot.number > processingTurn->keptUntil || processingTurn->last != direction)
        {
            return account->Afford(rbs, work);
        }
        ProcessingPool::Account rest = *account;
        rest.Spend(processingTurn->keptWork);
        return rest.Afford(rbs, work);
    }

    /// If the other direction was the last to spend, it must now leave the work of this RB.
    void AwaitProcessing(double work, const SlotTime& slot, const Carrier& carrier) const
    {
        if (processingTurn->last != direction)
        {
            int64_t slots = 1;
            while (!carrier.Format(direction, slot.airNumber + slots))
            {
                ++slots;
            }
            *processingTurn = {processingTurn->last, work, slot.number + slots};
        }
    }

    /// \return when the work is done, in slots
    double Spend(double work) const
    {
        if (processingTurn->last != direction)
        {
            *processingTurn = {direction};
        }
        return account->Spend(work);
    }

    /// \return the MCS that is used for one that link adaptation chose
    uint32_t Adjust(uint32_t mcs) const
    {
        return control ? static_cast<uint32_t>(
                             std::clamp(static_cast<int32_t>(mcs) + mcsOffset, 0, maxMcs))
                       : mcs;
    }

    /// \return the size of a transport block that would carry what is known of a bearer's queue
    uint64_t GetBlockBytes(const Bearer& bearer) const
    {
        return bearer.rlc.GetRoomFor(bearer.GetKnownBytes()) + blockHeader;
    }

    /// \return the size below which headers would take too much of a bearer's block
    uint32_t GetLeastBlockBytes(const Bearer& bearer) const
    {
        const uint32_t headers = blockHeader + bearer.rlc.GetHeaders().segment;
        return static_cast<uint32_t>(std::min<uint64_t>(4 * headers, GetBlockBytes(bearer)));
    }

    /// Works out a bearer's need, if all that is known is that it has one.
    void SizeNeed(Bearer& bearer, const SlotFormat& format) const
    {
        if (bearer.need != Bearer::SOME_RBS)
        {
            return;
        }
        const LinkAdaptation& link = bearer.link;
        const uint64_t bytes = GetBlockBytes(bearer);
        uint32_t need = format.RbsFor(Adjust(link.GetMcs()), bytes);
        if (reservedRbs > 0)
        {
            need = reservedRbs;
        }
        else if (need > link.GetFullPowerRbs())
        {
            need =
                std::max(link.GetFullPowerRbs(), link.FitPower(*mcsRule, format, bytes, band).rbs);
        }
        bearer.need = step == 1 ? need : std::min(band, (need + step - 1) / step * step);
    }

    /// Lets the gNB schedule a bearer's bytes up to this count.
    void MakeKnown(Bearer& bearer, uint64_t count)
    {
        bearer.status.MakeKnown(count);
        if (!bearer.listed)
        {
            bearer.listed = true;
            bearer.listing = ++listings;
            backlog.push_back(&bearer);
        }
    }
};

} // namespace ns3::slicing

#endif // SLICING_MAC_SLICE_H
