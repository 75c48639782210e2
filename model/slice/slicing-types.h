// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TYPES_H
#define SLICING_TYPES_H

#include <array>
#include <cstddef>
#include <cstdint>

namespace ns3::slicing
{

/// Names a slice within its cell for a whole run, also when it leaves and comes back.
using SliceId = uint32_t;

/// A time or a span in nanoseconds. Code that runs for each packet uses it in place of ns3::Time.
using Nanos = int64_t;

enum Direction : uint8_t
{
    DOWNLINK,
    UPLINK
};

constexpr std::array<Direction, 2> DIRECTIONS{DOWNLINK, UPLINK};

template <typename T>
using PerDirection = std::array<T, DIRECTIONS.size()>;

constexpr PerDirection<const char*> DIRECTION_NAMES{"downlink", "uplink"};

/// What an agent allocates. The first two have the values of their Direction.
enum Resource : uint8_t
{
    DOWNLINK_RB, //!< resource blocks (RBs) per slot
    UPLINK_RB,   //!< RBs per slot
    PROCESSING,  //!< a share of the baseband processing, 0 to 1
    BUFFER,      //!< a share of the gNB's downlink buffer memory, 0 to 1
    BACKHAUL     //!< a share of the downlink backhaul rate, 0 to 1
};

constexpr std::array<Resource, 5> RESOURCES{DOWNLINK_RB, UPLINK_RB, PROCESSING, BUFFER, BACKHAUL};

template <typename T>
using PerResource = std::array<T, RESOURCES.size()>;

constexpr PerResource<const char*> RESOURCE_NAMES{"downlink RBs",
                                                  "uplink RBs",
                                                  "processing",
                                                  "buffer",
                                                  "backhaul"};

enum DropReason : uint8_t
{
    QUEUE_FULL,    //!< the UE's queue was at the slice's QueueLimit
    BUFFER_FULL,   //!< the slice's share of the gNB's memory was used up
    BACKHAUL_FULL, //!< the slice's queue in front of the backhaul was full
    EXPIRED,       //!< it had waited for the slice's DiscardTime
    BLOCK_ERROR,   //!< the last HARQ attempt failed
    ACCESS_FAILED, //!< the last random access attempt collided
    DEPARTED,      //!< its UE or its slice had left the cell
    CONGESTION     //!< the slice's Aqm signalled with it, and it could not be marked
};

constexpr std::array<const char*, 8> DROP_REASON_NAMES{"queue_full",
                                                       "buffer_full",
                                                       "backhaul_full",
                                                       "expired",
                                                       "block_error",
                                                       "access_failed",
                                                       "departed",
                                                       "congestion"};

constexpr uint32_t MAX_RBS = 275;        //!< the widest NR carrier
constexpr std::size_t MAX_SLICES = 1024; //!< per cell, active or not

} // namespace ns3::slicing

#endif // SLICING_TYPES_H
