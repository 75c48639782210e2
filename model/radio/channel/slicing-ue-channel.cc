// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ue-channel.h"

#include "slicing-decibels.h"
#include "slicing-radio-environment.h"

#include "ns3/simulator.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-vectorised.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace ns3::slicing
{

class UeChannel::Accessor : public AttributeAccessor
{
  public:
    Accessor(Ptr<const AttributeAccessor> plain, std::function<UeChannel&(ObjectBase*)> find)
        : m_plain(plain),
          m_find(std::move(find))
    {
    }

    bool Set(ObjectBase* object, const AttributeValue& value) const override
    {
        UeChannel& channel = m_find(object);
        if (!channel.m_environment)
        {
            return m_plain->Set(object, value);
        }
        channel.m_site->GetSetup().catchUp();
        const bool done = m_plain->Set(object, value);
        channel.Validate();
        channel.m_environment->Enter(channel);
        return done;
    }

    bool Get(const ObjectBase* object, AttributeValue& value) const override
    {
        return m_plain->Get(object, value);
    }

    bool HasGetter() const override
    {
        return true;
    }

    bool HasSetter() const override
    {
        return true;
    }

  private:
    Ptr<const AttributeAccessor> m_plain;
    std::function<UeChannel&(ObjectBase*)> m_find;
};

Ptr<const AttributeAccessor>
UeChannel::Live(Ptr<const AttributeAccessor> accessor, std::function<UeChannel&(ObjectBase*)> find)
{
    return Create<Accessor>(accessor, std::move(find));
}

UeChannel::UeChannel(Object& owner)
    : m_owner(owner)
{
}

void
UeChannel::Validate() const
{
    if (m_sinrTrace && m_cqiTrace)
    {
        Fail("a UE has both a Sinr and a Cqi; set one");
    }
    if (HasTrace())
    {
        GetTrace()->ValidateRange(m_cqiTrace ? ChannelTrace::CQI_RANGE : ChannelTrace::SINR_RANGE);
    }
}

void
UeChannel::FollowTrace(uint64_t seed)
{
    if (!HasTrace() || (m_trace && m_trace->Reads(GetTrace(), m_tracePeriod)))
    {
        return;
    }
    m_trace = std::make_unique<ChannelTrace>(GetTrace(), !m_sinrTrace, m_tracePeriod, seed);
    m_fullPowerRbs = std::numeric_limits<double>::infinity();
    m_subbands = {1, 1};
    m_steady = false;
}

double
UeChannel::GetVaryingSinr(Direction direction, Nanos time)
{
    if (m_trace)
    {
        return m_trace->Read(time, m_site->GetSetup().sinrOfCqi);
    }
    if (m_subbandMeans[direction].empty())
    {
        return m_mean[direction] * (*m_fading)[direction].GetGain(time);
    }
    const float* sinrs = GetSubbandSinrs(direction, time);
    return std::accumulate(sinrs, sinrs + m_subbands[direction], 0.0) / m_subbands[direction];
}

const float*
UeChannel::GetSubbandSinrs(Direction direction, Nanos time)
{
    if (m_version != m_site->GetVersion())
    {
        UpdateMeans();
    }
    const auto& means = m_subbandMeans[direction];
    auto& sinrs = m_subbandSinrs[direction];
    sinrs.resize(m_subbands[direction]);
    if (m_trace || !m_fading)
    {
        if (!m_trace && !means.empty())
        {
            return means.data();
        }
        sinrs[0] = static_cast<float>(GetSinr(direction, time));
        return sinrs.data();
    }
    (*m_fading)[direction].GetGains(time, sinrs.data(), m_subbands[direction]);
    const auto mean = static_cast<float>(m_mean[direction]);
    for (std::size_t subband = 0; subband < sinrs.size(); ++subband)
    {
        sinrs[subband] *= means.empty() ? mean : means[subband];
    }
    return sinrs.data();
}

double
UeChannel::GetMeanSinr(Direction direction)
{
    if (m_trace)
    {
        return GetSinr(direction, Simulator::Now().GetNanoSeconds());
    }
    if (m_version != m_site->GetVersion())
    {
        UpdateMeans();
    }
    return m_mean[direction];
}

double
UeChannel::GetCouplingLoss() const
{
    return m_mobility ? -ToDecibels(m_gain) : std::numeric_limits<double>::quiet_NaN();
}

void
UeChannel::Disturb(Direction direction, const Occupancy& occupancy)
{
    if (direction == DOWNLINK)
    {
        m_site->OccupyDownlink(occupancy);
        return;
    }
    m_site->OccupyUplink(occupancy);
    const double rbs = std::min<double>(occupancy.rbs, m_site->GetUeMaxPower() / m_uplinkPower) *
                       occupancy.symbolShare;
    if (m_uplinkRbs.whole == 0 && rbs > 0)
    {
        m_site->AddTransmitter(this);
    }
    m_site->Count(m_uplinkRbs, UPLINK, rbs, occupancy.rbgs);
}

void
UeChannel::SetPaths(double gain, std::vector<Path> interferers)
{
    m_gain = gain;
    m_uplinkPower = m_site->GetUplinkPower(gain);
    m_interferers = std::move(interferers);
    m_version = STALE;
    if (m_trace)
    {
        return;
    }
    m_fullPowerRbs = m_site->GetUeMaxPower() / m_uplinkPower;
    const bool byRbg = m_site->GetCoupling().byRbg;
    const bool selective = m_fading && (*m_fading)[DOWNLINK].GetTable();
    m_steady = !m_fading && !byRbg;
    for (auto direction : DIRECTIONS)
    {
        const uint32_t rbgs = m_site->GetSetup().bands[direction].GetRbgs();
        m_subbands[direction] = byRbg || selective ? rbgs : 1;
        m_subbandMeans[direction].resize(byRbg ? rbgs : 0);
    }
}

void
UeChannel::UpdateMeans()
{
    m_version = m_site->GetVersion();
    if (m_trace)
    {
        return;
    }
    auto divide = [this](Direction direction, double power, const BandFigure& interference) {
        const double noise = m_site->GetNoise(direction);
        m_mean[direction] = power * m_gain / (noise + interference.whole);
        auto& means = m_subbandMeans[direction];
        for (std::size_t rbg = 0; rbg < means.size(); ++rbg)
        {
            means[rbg] = static_cast<float>(power * m_gain / (noise + interference.byRbg[rbg]));
        }
    };
    BandFigure downlink{0, std::vector<float>(m_subbandMeans[DOWNLINK].size())};
    for (const auto& [other, gain] : m_interferers)
    {
        downlink.Add(other->GetMeanDownlinkPower(), gain);
    }
    divide(DOWNLINK, m_site->GetDownlinkPower(), downlink);
    divide(UPLINK, m_uplinkPower, m_site->GetUplinkInterference());
}

} // namespace ns3::slicing
