// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-three-gpp-paths.h"

#include "slicing-decibels.h"

#include "ns3/boolean.h"
#include "ns3/constant-position-mobility-model.h"
#include "ns3/double.h"
#include "ns3/node.h"
#include "ns3/object-factory.h"
#include "ns3/slicing-error.h"
#include "ns3/three-gpp-propagation-loss-model.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace ns3::slicing
{

namespace
{

/**
 * The metres between steps of a line of sight. With shorter ones it would flicker at each change.
 * It is short of 10, which a round speed meets exactly: ns-3 rounds a position anew whenever anyone
 * reads it, and that must not decide when a step is drawn.
 */
constexpr double SIGHT_STEP = 10 - 1e-6;

struct ShadowFading
{
    double deviation; //!< in dB
    double distance;  //!< over which the correlation falls to 1/e
};

double
DrawNormal(Random& random)
{
    const double radius = std::sqrt(-2 * std::log(1 - random.Uniform()));
    return radius * std::cos(2 * M_PI * random.Uniform());
}

double
GroundDistance(const Vector& a, const Vector& b)
{
    return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/// TR 38.901 table 7.4.2-1.
double
LineOfSightProbability(PathLossKind kind, double distance, double ueHeight)
{
    if (kind == RURAL_MACRO)
    {
        return std::min(1.0, std::exp((10 - distance) / 1000));
    }
    if (distance <= 18)
    {
        return 1;
    }
    const double near = 18 / distance;
    if (kind == URBAN_MICRO)
    {
        return near + std::exp(-distance / 36) * (1 - near);
    }
    const double high = ueHeight > 13 ? std::pow((ueHeight - 13) / 10, 1.5) * 1.25 *
                                            std::pow(distance / 100, 3) * std::exp(-distance / 150)
                                      : 0;
    return (near + std::exp(-distance / 63) * (1 - near)) * (1 + high);
}

/// TR 38.901 tables 7.4.1-1 and 7.5-6.
ShadowFading
ShadowingOf(PathLossKind kind, bool indoor, bool lineOfSight, bool pastBreakPoint)
{
    if (kind == RURAL_MACRO)
    {
        return indoor || !lineOfSight ? ShadowFading{8, 120}
                                      : ShadowFading{pastBreakPoint ? 6.0 : 4.0, 37};
    }
    if (indoor)
    {
        return {7, 7};
    }
    if (kind == URBAN_MICRO)
    {
        return lineOfSight ? ShadowFading{4, 10} : ShadowFading{7.82, 13};
    }
    return lineOfSight ? ShadowFading{4, 37} : ShadowFading{6, 50};
}

/// TR 38.901 tables 7.4.3-1 and 7.4.3-2, with the IRR glass of the calibration. \return dB
double
WallLoss(IndoorKind indoor, double frequency, Random& random)
{
    const double ghz = frequency / 1e9;
    const double concrete = FromDecibels(-5 - 4 * ghz);
    return indoor == LOW_LOSS_BUILDING
               ? 5 - ToDecibels(0.3 * FromDecibels(-2 - 0.2 * ghz) + 0.7 * concrete) +
                     4.4 * DrawNormal(random)
               : 5 - ToDecibels(0.7 * FromDecibels(-23 - 0.3 * ghz) + 0.3 * concrete) +
                     6.5 * DrawNormal(random);
}

/// One step of a standard normal process with an exponential autocorrelation (clause 7.4.4).
void
Decorrelate(double& value, double correlationDistances, Random& random)
{
    const double kept = std::exp(-correlationDistances);
    value = kept * value + std::sqrt(1 - kept * kept) * DrawNormal(random);
}

} // namespace

/// Hands a line of sight to ns-3's models.
class ThreeGppPaths::Conditions : public ChannelConditionModel
{
  public:
    using Ask = std::function<bool(Ptr<const MobilityModel>, Ptr<const MobilityModel>)>;

    explicit Conditions(Ask ask)
        : m_ask(std::move(ask))
    {
    }

    Ptr<ChannelCondition> GetChannelCondition(Ptr<const MobilityModel> a,
                                              Ptr<const MobilityModel> b) const override
    {
        return m_ask(a, b) ? m_clear : m_blocked;
    }

    int64_t AssignStreams(int64_t /* stream */) override
    {
        return 0;
    }

  private:
    Ask m_ask;
    Ptr<ChannelCondition> m_clear{CreateObject<ChannelCondition>(ChannelCondition::LOS)};
    Ptr<ChannelCondition> m_blocked{CreateObject<ChannelCondition>(ChannelCondition::NLOS)};
};

/// Hands the shadowing to a chain of ns-3's loss models.
class ThreeGppPaths::Shadows : public PropagationLossModel
{
  public:
    explicit Shadows(std::shared_ptr<ThreeGppPaths> paths)
        : m_paths(std::move(paths))
    {
    }

  private:
    double DoCalcRxPower(double power, Ptr<MobilityModel> a, Ptr<MobilityModel> b) const override
    {
        return power - m_paths->FollowOutdoors(a, b).shadowing;
    }

    int64_t DoAssignStreams(int64_t /* stream */) override
    {
        return 0;
    }

    std::shared_ptr<ThreeGppPaths> m_paths;
};

ThreeGppPaths::ThreeGppPaths(const Settings& settings)
    : m_settings(settings),
      m_gnb(CreateObject<ConstantPositionMobilityModel>()),
      m_ue(CreateObject<ConstantPositionMobilityModel>())
{
    if (settings.kind == RURAL_MACRO && settings.frequency > 30e9)
    {
        Fail("PathLoss RMa is defined up to a Frequency of 30 GHz");
    }
#ifdef SLICING_LOSS_NEEDS_NODES
    // ns-3.48 asks each end for its node. These stand still, so they get no loss of a vehicle.
    CreateObject<Node>()->AggregateObject(m_gnb);
    CreateObject<Node>()->AggregateObject(m_ue);
#endif
    m_formula = MakeFormula(CreateObject<Conditions>([this](auto, auto) { return m_lineOfSight; }));
}

Ptr<PropagationLossModel>
ThreeGppPaths::MakeFormula(Ptr<ChannelConditionModel> conditions) const
{
    ObjectFactory factory;
    factory.SetTypeId(m_settings.kind == URBAN_MACRO ? ThreeGppUmaPropagationLossModel::GetTypeId()
                      : m_settings.kind == URBAN_MICRO
                          ? ThreeGppUmiStreetCanyonPropagationLossModel::GetTypeId()
                          : ThreeGppRmaPropagationLossModel::GetTypeId());
    factory.Set("Frequency", DoubleValue(m_settings.frequency));
    factory.Set("ShadowingEnabled", BooleanValue(false));
    auto formula = factory.Create<ThreeGppPropagationLossModel>();
    formula->SetChannelConditionModel(conditions);
    if (m_settings.stream >= 0)
    {
        formula->AssignStreams(m_settings.stream);
    }
    return formula;
}

Ptr<PropagationLossModel>
ThreeGppPaths::MakeLossModel()
{
    auto model = MakeFormula(CreateObject<Conditions>([paths = shared_from_this()](auto a, auto b) {
        return paths->FollowOutdoors(a, b).lineOfSight;
    }));
    model->SetNext(CreateObject<Shadows>(shared_from_this()));
    return model;
}

void
ThreeGppPaths::Clear()
{
    m_ends.clear();
}

uint64_t
ThreeGppPaths::GetKey(Ptr<const MobilityModel> mobility)
{
    auto [end, isNew] = m_ends.try_emplace(PeekPointer(mobility));
    if (isNew)
    {
        const Vector at = mobility->GetPosition();
        auto millimetres = [](double metres) { return std::llround(metres * 1000); };
        const uint64_t place =
            Random(m_settings.seed, millimetres(at.x), millimetres(at.y), millimetres(at.z))();
        end->second = {mobility, Random(place, m_endsAtPlace[place]++)()};
    }
    return end->second.key;
}

ThreeGppPaths::State
ThreeGppPaths::Follow(Ptr<const MobilityModel> gnb,
                      Ptr<const MobilityModel> ue,
                      double outdoors,
                      bool indoor)
{
    const Vector from = gnb->GetPosition();
    const Vector to = ue->GetPosition();
    const Vector span = to - from;
    const uint64_t key = Random(GetKey(gnb), GetKey(ue))();
    auto [found, isNew] = m_paths.try_emplace(key);
    Path& path = found->second;
    if (isNew)
    {
        Random random(key);
        const double sight = DrawNormal(random);
        const double shadow = DrawNormal(random);
        path = {random, sight, shadow, span, span};
    }

    const PathLossKind kind = m_settings.kind;
    if (const double moved = GroundDistance(span, path.sightAt); moved >= SIGHT_STEP)
    {
        // The correlation distance is from table 7.6.3.1-2.
        Decorrelate(path.sight, moved / (kind == RURAL_MACRO ? 60 : 50), path.random);
        path.sightAt = span;
    }
    const bool lineOfSight =
        m_settings.alwaysLineOfSight ||
        std::erfc(-path.sight * M_SQRT1_2) / 2 < LineOfSightProbability(kind, outdoors, to.z);
    if (!m_settings.shadowing)
    {
        return {lineOfSight, 0};
    }

    const double breakPoint = 2 * M_PI * from.z * to.z * m_settings.frequency / 3e8;
    const ShadowFading spread = ShadowingOf(kind, indoor, lineOfSight, outdoors > breakPoint);
    if (const double moved = GroundDistance(span, path.shadowAt); moved > 0)
    {
        Decorrelate(path.shadow, moved / spread.distance, path.random);
        path.shadowAt = span;
    }
    return {lineOfSight, spread.deviation * path.shadow};
}

ThreeGppPaths::State
ThreeGppPaths::FollowOutdoors(Ptr<const MobilityModel> a, Ptr<const MobilityModel> b)
{
    const Vector first = a->GetPosition();
    const Vector second = b->GetPosition();
    // The higher end is the gNB.
    if (const uint64_t key = GetKey(a); std::pair(first.z, key) < std::pair(second.z, GetKey(b)))
    {
        std::swap(a, b);
    }
    return Follow(a, b, GroundDistance(first, second), false);
}

PathSample
ThreeGppPaths::Sample(Ptr<const MobilityModel> gnb,
                      const Vector& shift,
                      Ptr<const MobilityModel> ue,
                      IndoorKind indoor)
{
    const Vector from = gnb->GetPosition() + shift;
    const Vector to = ue->GetPosition();
    if (std::min(from.z, to.z) <= 1)
    {
        Fail("TR 38.901 path loss needs each gNB and UE more than 1 m above the ground");
    }
    double depth = 0;
    double building = 0;
    if (indoor != NOT_INDOOR)
    {
        Random random(GetKey(ue));
        const double draw = random.Uniform();
        depth = (m_settings.kind == RURAL_MACRO ? 10 : 25) * std::min(draw, random.Uniform());
        building = WallLoss(indoor, m_settings.frequency, random) + 0.5 * depth;
    }
    const State state = Follow(gnb, ue, GroundDistance(from, to) - depth, indoor != NOT_INDOOR);
    m_lineOfSight = state.lineOfSight;
    m_gnb->SetPosition(from);
    m_ue->SetPosition(to);
    // Unless one end is 10 m high, some releases of ns-3 take UMi's second end for the gNB.
    return {building + state.shadowing - m_formula->CalcRxPower(0, m_ue, m_gnb),
            state.lineOfSight && indoor == NOT_INDOOR};
}

} // namespace ns3::slicing
