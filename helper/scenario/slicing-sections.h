// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SECTIONS_H
#define SLICING_SECTIONS_H

#include "ns3/data-rate.h"
#include "ns3/nstime.h"
#include "ns3/object.h"
#include "ns3/vector.h"

namespace ns3::slicing
{

// The parts of a scenario that are not objects of the model. GetTypeId describes their fields.

constexpr uint32_t MAX_CELLS = 1024;
constexpr uint32_t MAX_UES_PER_CELL = 65000;
constexpr uint64_t MAX_UES = 1000000;
constexpr std::size_t MAX_SOURCES_PER_UE = 64;

/// The [Run] table.
class RunOptions : public Object
{
  public:
    static TypeId GetTypeId();

    std::string description;
    std::string model;
    uint64_t frames{};
    uint64_t warmUpFrames{};
    bool sharedAgent{};
    std::string fields;
    bool ueFrames{};
};

/// The [Layout] table: cells on a hexagonal grid.
class Layout : public Object
{
  public:
    enum Deployment
    {
        NO_DEPLOYMENT,
        URBAN_MACRO,
        URBAN_MICRO,
        RURAL_MACRO
    };

    static TypeId GetTypeId();

    /// Throws an Error if the attributes contradict each other.
    void Validate() const;

    /// \return the place of a gNB: the first site at the origin, the others ring by ring around it
    Vector GetPosition(uint32_t cell) const;

    /// \return the degrees from the x axis at which a sector points, which is at another site
    double GetBearing(uint32_t cell) const;

    /// \return 0, 1 or 2, and another for each cell that adjoins it
    uint32_t GetReuseIndex(uint32_t cell) const;

    /// \return the rings round the first site, or 0 if the last is not full
    uint32_t GetRings() const;

    /// \return the shift to a copy of full rings that adjoins them
    Vector GetWrapAround() const;

    Deployment deployment{};
    uint32_t cells{};
    uint32_t sectors{};
    double interSiteDistance{};
    double height{};
    bool wrapAround{};
    bool staggerFirstRb{};
};

/// The [Core] table: the link from each gNB to its remote host.
class CoreLink : public Object
{
  public:
    static TypeId GetTypeId();

    Time delay;
    DataRate rate;
};

/// A slice or a UE comes and goes, with exponential spans of presence and absence.
class Churn : public Object
{
  public:
    static TypeId GetTypeId();

    Time meanOn;
    Time meanOff;
};

/// UEs of one slice, in each cell.
class UeGroup : public Object
{
  public:
    static TypeId GetTypeId();

    /// Throws an Error if the attributes contradict each other.
    void Validate() const;

    uint32_t count{};
    double distance{};
    double radius{};
    bool wholeCell{};
    double minDistance{};
    double height{};
    double indoorShare{};
    double highLossShare{};
    uint32_t floors{};
    double speed{};
    Time start;
    Time stop;
    Ptr<Churn> churn;
};

} // namespace ns3::slicing

#endif // SLICING_SECTIONS_H
