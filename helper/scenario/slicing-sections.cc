// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-sections.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/pointer.h"
#include "ns3/slicing-compat.h"
#include "ns3/slicing-error.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <cmath>
#include <complex>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(RunOptions);
NS_OBJECT_ENSURE_REGISTERED(Layout);
NS_OBJECT_ENSURE_REGISTERED(CoreLink);
NS_OBJECT_ENSURE_REGISTERED(Churn);
NS_OBJECT_ENSURE_REGISTERED(UeGroup);

namespace
{

constexpr double FARTHEST = 1e6;

template <typename T>
TypeId
Register(const char* name)
{
    return TypeId(name).SetParent<Object>().SetGroupName("Slicing").AddConstructor<T>();
}

/// A site lies along the side of a ring that leads from one corner to the next.
struct GridPlace
{
    uint32_t ring;
    uint32_t corner;
    uint32_t along;
};

GridPlace
FindOnGrid(uint32_t site)
{
    if (site == 0)
    {
        return {};
    }
    uint32_t ring = 1;
    for (--site; site >= 6 * ring; ++ring)
    {
        site -= 6 * ring;
    }
    return {ring, site / ring, site % ring};
}

/// \return the way past so many sites, in one of the grid's six directions
std::complex<double>
StepOnGrid(const Layout& layout, uint32_t sites, uint32_t direction)
{
    return std::polar(layout.interSiteDistance * sites,
                      layout.GetBearing(0) * M_PI / 180 + direction * M_PI / 3);
}

} // namespace

TypeId
RunOptions::GetTypeId()
{
    static TypeId tid =
        Register<RunOptions>("ns3::slicing::RunOptions")
            .AddAttribute("Description",
                          "One line about the scenario.",
                          StringValue(""),
                          MakeStringAccessor(&RunOptions::description),
                          MakeStringChecker())
            .AddAttribute("Model",
                          "frame, slot, ip or nr.",
                          StringValue("slot"),
                          MakeStringAccessor(&RunOptions::model),
                          MakeStringChecker())
            .AddAttribute("Frames",
                          "The length of the run.",
                          UintegerValue(10000),
                          MakeUintegerAccessor(&RunOptions::frames),
                          MakeUintegerChecker<uint64_t>(1, 1000000000000))
            .AddAttribute("WarmUpFrames",
                          "How many of the Frames, from the first, the results leave out.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&RunOptions::warmUpFrames),
                          MakeUintegerChecker<uint64_t>())
            .AddAttribute("SharedAgent",
                          "If true, one agent serves all cells; if false, each has its own.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&RunOptions::sharedAgent),
                          MakeBooleanChecker())
            .AddAttribute("Fields",
                          "More columns for frames.csv, separated by commas, or all.",
                          StringValue(""),
                          MakeStringAccessor(&RunOptions::fields),
                          MakeStringChecker())
            .AddAttribute(
                "UeFrames",
                "If true, the results include ue_frames.csv, with a row for each frame and UE.",
                BooleanValue(false),
                MakeBooleanAccessor(&RunOptions::ueFrames),
                MakeBooleanChecker());
    return tid;
}

TypeId
Layout::GetTypeId()
{
    static TypeId tid =
        Register<Layout>("ns3::slicing::Layout")
            .AddAttribute("Deployment",
                          "None, or UMa, UMi or RMa: TR 38.901's sites, antennas, powers, path "
                          "loss and UEs, for the keys that the scenario leaves out.",
                          ChoiceValue<Deployment>(NO_DEPLOYMENT),
                          MakeChoiceAccessor<Deployment>(&Layout::deployment),
                          MakeEnumChecker(NO_DEPLOYMENT,
                                          "None",
                                          URBAN_MACRO,
                                          "UMa",
                                          URBAN_MICRO,
                                          "UMi",
                                          RURAL_MACRO,
                                          "RMa"))
            .AddAttribute("Cells",
                          "The number of gNBs; 7, 19 and 37 sites fill the rings.",
                          UintegerValue(1),
                          MakeUintegerAccessor(&Layout::cells),
                          MakeUintegerChecker<uint32_t>(1, MAX_CELLS))
            .AddAttribute("Sectors",
                          "The gNBs of a site: 1, or 3 with TR 38.901's antenna element.",
                          UintegerValue(1),
                          MakeUintegerAccessor(&Layout::sectors),
                          MakeUintegerChecker<uint32_t>(1, 3))
            .AddAttribute(
                "WrapAround",
                "Whether copies of the sites surround them, so that none lies at an edge.",
                BooleanValue(false),
                MakeBooleanAccessor(&Layout::wrapAround),
                MakeBooleanChecker())
            .AddAttribute("StaggerFirstRb",
                          "Whether cells that adjoin fill the band from different thirds of it.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&Layout::staggerFirstRb),
                          MakeBooleanChecker())
            .AddAttribute("InterSiteDistance",
                          "The metres between neighbouring sites.",
                          DoubleValue(500),
                          MakeDoubleAccessor(&Layout::interSiteDistance),
                          MakeDoubleChecker<double>(1, FARTHEST))
            .AddAttribute("Height",
                          "The height of a gNB's antenna, in metres.",
                          DoubleValue(25),
                          MakeDoubleAccessor(&Layout::height),
                          MakeDoubleChecker<double>(1, FARTHEST));
    return tid;
}

void
Layout::Validate() const
{
    if (sectors == 2)
    {
        Fail("a site has 1 or 3 Sectors");
    }
    if (cells % sectors != 0)
    {
        Fail("Cells counts sectors, so with 3 Sectors it is a multiple of 3, such as 21 or 57");
    }
    if (wrapAround && GetRings() == 0)
    {
        Fail("WrapAround needs full rings of sites, as with ",
             7 * sectors,
             " or ",
             19 * sectors,
             " Cells");
    }
}

Vector
Layout::GetPosition(uint32_t cell) const
{
    const GridPlace site = FindOnGrid(cell / sectors);
    const auto place =
        StepOnGrid(*this, site.ring, site.corner) + StepOnGrid(*this, site.along, site.corner + 2);
    return {place.real(), place.imag(), height};
}

double
Layout::GetBearing(uint32_t cell) const
{
    return sectors > 1 ? 30 + 120 * (cell % sectors) : 0;
}

uint32_t
Layout::GetReuseIndex(uint32_t cell) const
{
    // A step in an even direction adds 1, and one in an odd direction 2.
    const GridPlace site = FindOnGrid(cell);
    return sectors > 1 ? cell % sectors : (1 + site.corner % 2) * (site.ring + site.along) % 3;
}

uint32_t
Layout::GetRings() const
{
    uint32_t rings = 0;
    uint32_t sites = 1;
    while (sites * sectors < cells)
    {
        sites += 6 * ++rings;
    }
    return sites * sectors == cells ? rings : 0;
}

Vector
Layout::GetWrapAround() const
{
    const auto shift = StepOnGrid(*this, GetRings() + 1, 0) + StepOnGrid(*this, GetRings(), 1);
    return {shift.real(), shift.imag(), 0};
}

TypeId
CoreLink::GetTypeId()
{
    static TypeId tid =
        Register<CoreLink>("ns3::slicing::CoreLink")
            .AddAttribute("Delay",
                          "The one-way delay between the remote host and a gNB.",
                          TimeValue(Seconds(0)),
                          MakeTimeAccessor(&CoreLink::delay),
                          MakeTimeChecker(Seconds(0), Seconds(100)))
            .AddAttribute("Rate",
                          "The link's rate; 0 means so high that a transmission takes no time.",
                          DataRateValue(DataRate(0)),
                          MakeDataRateAccessor(&CoreLink::rate),
                          MakeDataRateChecker());
    return tid;
}

TypeId
Churn::GetTypeId()
{
    static TypeId tid = Register<Churn>("ns3::slicing::Churn")
                            .AddAttribute("MeanOn",
                                          "The mean span of presence.",
                                          TimeValue(Seconds(30)),
                                          MakeTimeAccessor(&Churn::meanOn),
                                          MakeTimeChecker(MilliSeconds(1), Days(365)))
                            .AddAttribute("MeanOff",
                                          "The mean span of absence.",
                                          TimeValue(Seconds(30)),
                                          MakeTimeAccessor(&Churn::meanOff),
                                          MakeTimeChecker(MilliSeconds(1), Days(365)));
    return tid;
}

TypeId
UeGroup::GetTypeId()
{
    static TypeId tid =
        Register<UeGroup>("ns3::slicing::UeGroup")
            .AddAttribute("Count",
                          "The number of UEs in each cell.",
                          UintegerValue(1),
                          MakeUintegerAccessor(&UeGroup::count),
                          MakeUintegerChecker<uint32_t>(1, MAX_UES_PER_CELL))
            .AddAttribute(
                "Distance",
                "The UEs stand at random angles, this many metres along the ground from their gNB.",
                DoubleValue(100),
                MakeDoubleAccessor(&UeGroup::distance),
                MakeDoubleChecker<double>(1, FARTHEST))
            .AddAttribute("Radius",
                          "If above 0, the UEs are spread evenly over a disc of this radius, in "
                          "place of Distance.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&UeGroup::radius),
                          MakeDoubleChecker<double>(0, FARTHEST))
            .AddAttribute("WholeCell",
                          "If true, the UEs are spread evenly over their cell's part of the grid, "
                          "in place of Distance.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&UeGroup::wholeCell),
                          MakeBooleanChecker())
            .AddAttribute("MinDistance",
                          "With a Radius or a WholeCell, no UE comes nearer than this to its gNB.",
                          DoubleValue(10),
                          MakeDoubleAccessor(&UeGroup::minDistance),
                          MakeDoubleChecker<double>(0, FARTHEST))
            .AddAttribute("Height",
                          "The height of a UE, in metres.",
                          DoubleValue(1.5),
                          MakeDoubleAccessor(&UeGroup::height),
                          MakeDoubleChecker<double>(0, FARTHEST))
            .AddAttribute("IndoorShare",
                          "For TR 38.901: the probability that a UE is in a building.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&UeGroup::indoorShare),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("HighLossShare",
                          "The probability that such a building has walls of high loss.",
                          DoubleValue(0.5),
                          MakeDoubleAccessor(&UeGroup::highLossShare),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("Floors",
                          "Such a building has from half this many floors of 3 m to this many, and "
                          "the UE is on any of them.",
                          UintegerValue(8),
                          MakeUintegerAccessor(&UeGroup::floors),
                          MakeUintegerChecker<uint32_t>(1, 8))
            .AddAttribute("Speed",
                          "In m/s: to and fro over the ground on which the UEs are spread, or "
                          "round the gNB at their Distance.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&UeGroup::speed),
                          MakeDoubleChecker<double>(0, 1000))
            .AddAttribute("Start",
                          "When the UEs come.",
                          TimeValue(Seconds(0)),
                          MakeTimeAccessor(&UeGroup::start),
                          MakeTimeChecker(Seconds(0)))
            .AddAttribute("Stop",
                          "When the UEs leave; 0 means never.",
                          TimeValue(Seconds(0)),
                          MakeTimeAccessor(&UeGroup::stop),
                          MakeTimeChecker(Seconds(0)))
            .AddAttribute("Churn",
                          "If set, each UE comes and goes at random between Start and Stop.",
                          PointerValue(),
                          MakePointerAccessor(&UeGroup::churn),
                          MakePointerChecker<Churn>());
    return tid;
}

void
UeGroup::Validate() const
{
    if (!stop.IsZero() && stop <= start)
    {
        Fail("the UEs' Stop (",
             stop.GetSeconds(),
             " s) is not after their Start (",
             start.GetSeconds(),
             " s)");
    }
    // ns-3's waypoint model never ends a walk that takes no time, or longer than its clock holds.
    if ((speed > 0 && speed < 0.01) || (radius > 0 && radius < 1))
    {
        Fail("the UEs' Speed is 0 or at least 0.01 m/s, and their Radius is 0 or at least 1 m");
    }
    if (wholeCell && radius > 0)
    {
        Fail("give the UEs a WholeCell or a Radius, not both");
    }
    if (radius > 0 && radius < minDistance)
    {
        Fail("the UEs' Radius (", radius, " m) is below their MinDistance (", minDistance, " m)");
    }
}

} // namespace ns3::slicing
