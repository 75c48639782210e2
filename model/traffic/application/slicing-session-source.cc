// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-session-source.h"

#include "ns3/object-factory.h"
#include "ns3/pointer.h"
#include "ns3/slicing-attributes.h"
#include "ns3/slicing-compat.h"
#include "ns3/slicing-error.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(SessionSource);

namespace
{

constexpr uint32_t IDS_PER_SESSION = 2 * ApplicationSource::MAX_ID;
constexpr uint32_t LABELS = Arrival::WAKE_UP / IDS_PER_SESSION;

/// \return a new object with the attributes of another, and with copies of those that are objects
Ptr<Object>
CopyAttributes(const Object& original)
{
    ObjectFactory factory;
    factory.SetTypeId(original.GetInstanceTypeId());
    for (const auto& name : ListAttributes(factory.GetTypeId()))
    {
        const auto value = RequireAttribute(factory.GetTypeId(), name).checker->Create();
        if (original.GetAttributeFailSafe(name, *value))
        {
            if (const auto pointer = DynamicCast<PointerValue>(value);
                pointer && pointer->GetObject())
            {
                pointer->SetObject(CopyAttributes(*pointer->GetObject()));
            }
            factory.Set(name, *value);
        }
    }
    return factory.Create();
}

} // namespace

TypeId
SessionSource::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::SessionSource")
            .SetParent<ApplicationSource>()
            .SetGroupName("Slicing")
            .AddConstructor<SessionSource>()
            .AddAttribute("Source",
                          "Each session is a copy of this source's attributes.",
                          PointerValue(),
                          UntilSealed(MakePointerAccessor(&SessionSource::m_source)),
                          MakePointerChecker<Source>())
            .AddAttribute("Interval",
                          "The mean time between two sessions of the whole group of UEs.",
                          TimeValue(Seconds(1)),
                          UntilSealed(MakeTimeAccessor(&SessionSource::m_interval)),
                          MakeTimeChecker(MicroSeconds(100)))
            .AddAttribute(
                "Duration",
                "The law of a session's seconds; if unset, it lasts until its source ends.",
                PointerValue(),
                UntilSealed(MakePointerAccessor(&SessionSource::m_duration)),
                MakePointerChecker<Law>())
            .AddAttribute("Direction",
                          "Downlink or Uplink replaces that of the Source.",
                          ChoiceValue<Way>(AS_SOURCE),
                          UntilSealed(MakeChoiceAccessor<Way>(&SessionSource::m_way)),
                          MakeEnumChecker(AS_SOURCE, "AsSource", DOWN, "Downlink", UP, "Uplink"));
    return tid;
}

void
SessionSource::Validate()
{
    if (!m_source || DynamicCast<SessionSource>(m_source))
    {
        Fail("a Session source needs a Source, which is not a Session itself");
    }
    m_source->Validate();
    if (GetDirection() != m_source->GetDirection())
    {
        RequireAttribute(m_source->GetInstanceTypeId(), "Direction");
    }
    if (m_duration)
    {
        m_duration->ValidateRange({0, Law::AMOUNT.highest, "a duration", true});
    }
}

std::string
SessionSource::GetNote() const
{
    return m_source->GetNote();
}

Direction
SessionSource::GetDirection() const
{
    return m_way == AS_SOURCE && m_source ? m_source->GetDirection()
           : m_way == UP                  ? UPLINK
                                          : DOWNLINK;
}

int64_t
SessionSource::AssignStreams(int64_t stream)
{
    const int64_t used = ApplicationSource::AssignStreams(stream);
    return used + (m_duration ? m_duration->AssignStreams(stream + used) : 0);
}

Arrival
SessionSource::Next()
{
    if (!m_nextUser)
    {
        Validate();
        Seal("the source starts");
        m_nextUser = DrawUser(m_interval);
    }
    if (m_sending)
    {
        Advance(*m_sending);
    }
    if (std::exchange(m_arriving, false))
    {
        Begin();
    }
    const auto first =
        std::min_element(m_sessions.begin(), m_sessions.end(), [](const auto& a, const auto& b) {
            return a.next.time < b.next.time;
        });
    EndWarmUp(std::min(m_nextUser->time, first == m_sessions.end() ? NEVER : first->next.time));
    if (first == m_sessions.end() || first->next.time > m_nextUser->time)
    {
        m_sending.reset();
        m_arriving = m_nextUser->time != NEVER;
        return {m_nextUser->time, 0, Arrival::WAKE_UP};
    }
    m_sending = first - m_sessions.begin();
    return first->next;
}

void
SessionSource::Begin()
{
    if (m_sessions.size() == MAX_SESSIONS)
    {
        Fail("a UE has ",
             MAX_SESSIONS,
             " sessions at once; give them a Duration, or a Source that ends");
    }
    const auto source = DynamicCast<Source>(CopyAttributes(*m_source));
    if (GetDirection() != source->GetDirection())
    {
        SetChecked(*source, "Direction", DIRECTION_NAMES[GetDirection()]);
    }
    source->Validate();
    // Streams far above those that scenarios and scripts assign.
    source->AssignStreams(static_cast<int64_t>(m_dice.random() >> 4 | uint64_t{1} << 61));
    const Nanos start = m_nextUser->time;
    if (const auto application = DynamicCast<ApplicationSource>(source))
    {
        application->SetWarmUp(NanoSeconds(std::max<Nanos>(0, m_warmUp - start)));
    }
    const Nanos end =
        m_duration
            ? After(start,
                    std::max(0.0, m_duration->Roll(m_nextUser->number, m_nextUser->dice)) * 1e9)
            : NEVER;
    do
    {
        m_label = (m_label + 1) % LABELS;
    } while (Find(m_label * IDS_PER_SESSION));
    m_sessions.push_back({source, start, end, m_label, {}});
    Advance(m_sessions.size() - 1);
    m_nextUser = DrawUser(m_interval);
}

void
SessionSource::Advance(std::size_t index)
{
    Session& session = m_sessions[index];
    Arrival& next = session.next = session.source->Next();
    if (next.time == NEVER || next.time >= session.end - session.start)
    {
        if (const auto* qoe = session.source->GetQoe())
        {
            m_qoe += *qoe;
            m_qoe.abandonedFiles += std::exchange(m_qoe.pendingFiles, 0);
            m_qoe.longestWait = 0;
        }
        m_sessions.erase(m_sessions.begin() + static_cast<std::ptrdiff_t>(index));
        return;
    }
    next.time += session.start;
    if (next.id != 0 && next.id != Arrival::WAKE_UP)
    {
        if (next.id >= IDS_PER_SESSION)
        {
            Fail("the ids of a session's packets must be below ", IDS_PER_SESSION);
        }
        next.id += session.label * IDS_PER_SESSION;
    }
}

Source*
SessionSource::Find(uint32_t id) const
{
    const auto found = std::find_if(m_sessions.begin(), m_sessions.end(), [id](const Session& s) {
        return s.label == id / IDS_PER_SESSION;
    });
    return found == m_sessions.end() ? nullptr : PeekPointer(found->source);
}

void
SessionSource::NotifyDelivery(uint32_t id, Nanos delay)
{
    if (Source* source = Find(id))
    {
        source->NotifyDelivery(id % IDS_PER_SESSION, delay);
    }
}

void
SessionSource::NotifyWithheld(uint32_t id)
{
    if (m_sending)
    {
        m_sessions[*m_sending].source->NotifyWithheld(
            id == Arrival::WAKE_UP ? id : id % IDS_PER_SESSION);
    }
}

const QoeCounts*
SessionSource::GetQoe() const
{
    if (!m_source || !m_source->GetQoe())
    {
        return nullptr;
    }
    m_total = m_qoe;
    m_total.kinds = m_source->GetQoe()->kinds;
    for (const auto& session : m_sessions)
    {
        m_total += *session.source->GetQoe();
    }
    return &m_total;
}

} // namespace ns3::slicing
