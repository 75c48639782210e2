// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-gnb.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/integer.h"
#include "ns3/pointer.h"
#include "ns3/slicing-compat.h"
#include "ns3/slicing-part-accessor.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

namespace ns3::slicing
{

namespace
{

TypeId
AddRadioAttributes(TypeId tid, RadioParameters Gnb::*part)
{
    using P = RadioParameters;
    auto count = [&](const char* name,
                     uint32_t P::*field,
                     uint32_t value,
                     uint32_t min,
                     uint32_t max,
                     const char* help) {
        tid.AddAttribute(name,
                         help,
                         UintegerValue(value),
                         UntilSealed(MakePartAccessor<UintegerValue>(part, field)),
                         MakeUintegerChecker<uint32_t>(min, max));
    };
    auto real = [&](const char* name,
                    double P::*field,
                    double value,
                    double min,
                    double max,
                    const char* help) {
        tid.AddAttribute(name,
                         help,
                         DoubleValue(value),
                         UntilSealed(MakePartAccessor<DoubleValue>(part, field)),
                         MakeDoubleChecker<double>(min, max));
    };
    auto time = [&](const char* name, Time P::*field, int microseconds, const char* help) {
        tid.AddAttribute(name,
                         help,
                         TimeValue(MicroSeconds(microseconds)),
                         UntilSealed(MakePartAccessor<TimeValue>(part, field)),
                         MakeTimeChecker(Seconds(0), Seconds(100)));
    };
    auto text = [&](const char* name, std::string P::*field, const char* value, const char* help) {
        tid.AddAttribute(name,
                         help,
                         StringValue(value),
                         UntilSealed(MakePartAccessor<StringValue>(part, field)),
                         MakeStringChecker());
    };
    auto index = [&](const char* name, int32_t P::*field, int32_t max, const char* help) {
        tid.AddAttribute(name,
                         help,
                         IntegerValue(-1),
                         UntilSealed(MakePartAccessor<IntegerValue>(part, field)),
                         MakeIntegerChecker<int32_t>(-1, max));
    };
    auto flag = [&](const char* name, bool P::*field, bool value, const char* help) {
        tid.AddAttribute(name,
                         help,
                         BooleanValue(value),
                         UntilSealed(MakePartAccessor<BooleanValue>(part, field)),
                         MakeBooleanChecker());
    };

    count("Numerology",
          &P::numerology,
          1,
          0,
          3,
          "The subcarrier spacing is 15 kHz, and a slot 1 ms, times and over 2 to this power.");
    count("Bandwidth",
          &P::bandwidth,
          0,
          0,
          400,
          "A channel width of FR1 or FR2 in MHz, which replaces ResourceBlocks; 0 means none.");
    count("UplinkResourceBlocks",
          &P::uplinkResourceBlocks,
          0,
          0,
          MAX_RBS,
          "The RBs of the uplink under FDD; 0 takes those of the downlink.");
    text("Pattern",
         &P::pattern,
         "FDD",
         "FDD, or the slots of a TDD period as the letters D, S and U, such as DDDSU.");
    text("SpecialSlot",
         &P::specialSlot,
         "10:2:2",
         "The symbols of an S slot, as downlink:guard:uplink.");
    count("ControlSymbols",
          &P::controlSymbols,
          2,
          0,
          10,
          "The symbols of a slot that carry no data, in each direction.");
    count("DmrsElements",
          &P::dmrsElements,
          12,
          0,
          72,
          "The resource elements of an RB that carry DM-RS or other overhead.");
    flag("Headers",
         &P::headers,
         true,
         "Whether packets and segments carry the headers of MAC, RLC and PDCP, and uplink blocks a "
         "buffer status report.");
    count("BlockHeader",
          &P::blockHeader,
          0,
          0,
          1000,
          "Further bytes of each downlink transport block that carry no packets.");
    count("UplinkBlockHeader", &P::uplinkBlockHeader, 0, 0, 1000, "The same for the uplink.");
    index("ControlChannelElements",
          &P::controlChannelElements,
          1000,
          "The CCEs that the dynamic grants of a slot share; -1 takes those of the ControlSymbols, "
          "and 0 means no limit.");
    count("Layers", &P::layers, 1, 1, 4, "Spatial layers, each at the link's SINR.");

    count("FirstRb",
          &P::firstRb,
          0,
          0,
          MAX_RBS - 1,
          "The RB from which the band is filled. Neighbours with different ones disturb each other "
          "less at light load.");
    count("RbgSize",
          &P::rbgSize,
          0,
          0,
          MAX_RBS,
          "The RBs of a resource block group (RBG) and of a subband; 0 takes those of TS 38.214.");
    flag("RbgScheduling",
         &P::rbgScheduling,
         false,
         "Whether UEs are given whole RBGs, each by its own channel, in place of a run of RBs.");
    flag("ChannelAwareSharing",
         &P::channelAwareSharing,
         false,
         "Whether each RBG goes to the slice whose preferred UE has the best channel in it, within "
         "the grants.");
    count("MiniSlotSymbols",
          &P::miniSlotSymbols,
          0,
          0,
          7,
          "The symbols of a mini-slot: 2, 4 or 7; 0 means none. See a slice's Scheduling.");
    flag("Preemption",
         &P::preemption,
         false,
         "Whether downlink mini-slots puncture the blocks of other slices, in place of having RBs "
         "kept free.");

    real("TxPower", &P::txPower, 43, -100, 100, "The gNB's power over the whole band, in dBm.");
    real("UeTxPower", &P::ueTxPower, 23, -100, 100, "The most power that a UE has, in dBm.");
    real("NoiseFigure", &P::noiseFigure, 5, 0, 100, "The gNB's noise figure, in dB.");
    real("UeNoiseFigure", &P::ueNoiseFigure, 7, 0, 100, "A UE's noise figure, in dB.");

    count("McsTable",
          &P::mcsTable,
          1,
          1,
          3,
          "The MCS table of TS 38.214: 1 (up to 64QAM), 2 (256QAM) or 3 (low rate).");
    index("Mcs", &P::mcs, 28, "A fixed MCS for all UEs; -1 chooses it from the SINR.");
    index("ReferenceMcs",
          &P::referenceMcs,
          28,
          "The MCS at which a slice's Demand becomes bytes; -1 takes the fixed MCS, or else the "
          "top one.");
    real("Bler",
         &P::bler,
         -1,
         -1,
         1,
         "A fixed probability that a transmission fails, 0 for no errors; -1 takes it from the "
         "SINR.");
    using Curves = BlockErrorModel::Curves;
    tid.AddAttribute("BlockErrors",
                     "The block error curves: fitted to 5G-LENA's or to Sionna's, or the normal "
                     "approximation with SinrGap.",
                     ChoiceValue<Curves>(Curves::LENA),
                     UntilSealed(MakePartAccessor<ChoiceValue<Curves>>(part, &P::blockErrors)),
                     MakeEnumChecker(Curves::LENA,
                                     "Lena",
                                     Curves::SIONNA,
                                     "Sionna",
                                     Curves::NORMAL_APPROXIMATION,
                                     "NormalApproximation"));
    real("SinrGap",
         &P::sinrGap,
         BlockErrorModel::NO_GAP,
         BlockErrorModel::NO_GAP,
         30,
         "The dB between the code and an ideal one. Setting it chooses the normal approximation, "
         "whose own is 2; -1 means unset.");
    time("CqiPeriod",
         &P::cqiPeriod,
         5000,
         "The time between channel reports; at least a slot is used.");
    time("CqiDelay", &P::cqiDelay, 2000, "The age of a channel report when the gNB gets it.");
    real("OuterLoopStep",
         &P::outerLoopStep,
         0.5,
         0,
         10,
         "The dB by which a failed first transmission lowers the SINR assumed; 0 turns the outer "
         "loop off.");
    real("OuterLoopLimit",
         &P::outerLoopLimit,
         0,
         0,
         30,
         "The most dB by which the outer loop raises the SINR that was reported.");

    count("SchedulingDelay",
          &P::schedulingDelay,
          2,
          0,
          64,
          "The slots from a downlink decision to its transmission.");
    count("UplinkSendingDelay",
          &P::uplinkSendingDelay,
          0,
          0,
          64,
          "The slots from a UE's making a block or a request to its transmission.");
    time("DecodingDelay",
         &P::decodingDelay,
         100,
         "The time from the end of a slot to delivery, besides the processing stage.");
    count("HarqRoundTrip",
          &P::harqRoundTrip,
          5,
          1,
          1000,
          "The slots from a failed transmission to the earliest retransmission. Under TDD, "
          "feedback and grants also wait for a slot of their direction.");
    count("HarqAttempts",
          &P::harqAttempts,
          4,
          1,
          32,
          "The transmissions after which a block is lost.");
    count("HarqProcesses",
          &P::harqProcesses,
          16,
          1,
          32,
          "The blocks of a UE, slice and direction that may await feedback or a retransmission at "
          "one time.");
    time("RlcRoundTrip",
         &P::rlcRoundTrip,
         20000,
         "In acknowledged mode, the time from HARQ's giving up a block until the RLC queues its "
         "bytes again.");
    count(
        "RlcAttempts",
        &P::rlcAttempts,
        32,
        1,
        1000,
        "In acknowledged mode, how often the same bytes are handed to HARQ before they are lost.");
    time("HandoverInterruption",
         &P::handoverInterruption,
         40000,
         "The time after a handover to this gNB in which the UE gets no grant. TS 38.133 clause "
         "6.1.1.2.2 allows 22 ms, and the waits for the cell's timing and for random access.");
    count("FairnessWindow",
          &P::fairnessWindow,
          100,
          2,
          1000000,
          "The slots over which proportional fair averages a UE's rate.");

    time("RequestPeriod",
         &P::requestPeriod,
         5000,
         "The time between a UE's occasions to send a scheduling request.");
    count("GrantDelay",
          &P::grantDelay,
          4,
          0,
          1000,
          "The slots between the one that carries a request or buffer status report, and the "
          "uplink data.");
    count("FirstGrantBytes",
          &P::firstGrantBytes,
          512,
          1,
          UINT32_MAX,
          "The most bytes granted on a scheduling request, before a buffer status report.");
    flag("RawBufferReports",
         &P::rawBufferReports,
         false,
         "Whether buffer status reports are rounded up, arrive a slot later than requests, and are "
         "granted in full whatever was granted since, as in 5G-LENA. Otherwise the gNB grants each "
         "byte once.");
    time("ConfiguredGrantPeriod",
         &P::configuredGrantPeriod,
         1000,
         "The time between a UE's configured grants.");
    time("AccessPeriod", &P::accessPeriod, 5000, "The time between random access occasions.");
    time("AccessDelay",
         &P::accessDelay,
         10000,
         "The time from a preamble to the first data, or to learning of a collision.");
    time("AccessBackoff", &P::accessBackoff, 20000, "The longest random wait after a collision.");
    count("AccessPreambles",
          &P::accessPreambles,
          54,
          1,
          64,
          "The preambles that each slice has at an occasion.");
    count("AccessAttempts",
          &P::accessAttempts,
          10,
          1,
          200,
          "The preambles after which a UE drops its queue.");
    return tid;
}

} // namespace

NS_OBJECT_ENSURE_REGISTERED(Gnb);

TypeId
Gnb::GetTypeId()
{
    static TypeId tid = AddRadioAttributes(
        Site::AddAttributes(TypeId("ns3::slicing::Gnb")
                                .SetParent<PacketCell>()
                                .SetGroupName("Slicing")
                                .AddConstructor<Gnb>(),
                            &Gnb::m_site)
            .AddAttribute("Environment",
                          "The air that it shares with other gNBs; if unset, one of its own.",
                          PointerValue(),
                          UntilSealed(MakePointerAccessor(&Gnb::m_environment)),
                          MakePointerChecker<RadioEnvironment>())
            .AddAttribute("BufferSize",
                          "The bytes of memory for all downlink queues, which the agent divides; 0 "
                          "means no limit.",
                          UintegerValue(0),
                          UntilSealed(MakeUintegerAccessor(&Gnb::m_bufferSize)),
                          MakeUintegerChecker<uint64_t>(0, 1ULL << 50))
            .AddAttribute(
                "BackhaulRate",
                "The downlink rate from the core, which the agent divides; 0 means no limit.",
                DataRateValue(DataRate(0)),
                UntilSealed(MakeDataRateAccessor(&Gnb::m_backhaulRate)),
                MakeDataRateChecker())
            .AddAttribute("BackhaulQueue",
                          "The bytes that each slice may have waiting for the backhaul.",
                          UintegerValue(1000000),
                          UntilSealed(MakeUintegerAccessor(&Gnb::m_backhaulQueue)),
                          MakeUintegerChecker<uint64_t>(1, 1ULL << 50)),
        &Gnb::m_parameters);
    return tid;
}

} // namespace ns3::slicing
