// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_REAL_TIME_SOURCE_H
#define SLICING_REAL_TIME_SOURCE_H

#include "slicing-application-source.h"

#include <deque>

namespace ns3::slicing
{

/// Frames of video or speech. A frame is on time if all its packets arrive within a delay budget.
class RealTimeSource : public ApplicationSource
{
  public:
    static TypeId GetTypeId();
    RealTimeSource();

    Arrival Next() final;
    void NotifyDelivery(uint32_t id, Nanos delay) final;
    void NotifyWithheld(uint32_t id) final;

  protected:
    struct Frame
    {
        Nanos time;
        uint32_t bytes;
        bool counts{true}; //!< towards the user's QoE
    };

    /// Makes a type a subclass with the attributes Direction, DelayBudget and SuccessRate.
    static TypeId AddAttributes(TypeId tid, Direction direction, Nanos budget, double successRate);

  private:
    struct Pending
    {
        Nanos time;
        uint32_t packets; //!< that have yet to arrive in time
        bool counts;
    };

    /// \param number of the frame, from 0
    virtual Frame NextFrame(uint64_t number) = 0;

    /// Counts the frames whose budget has run out.
    void Judge();

    Time m_budget;
    double m_successRate{};

    Nanos m_now{0};
    uint32_t m_bytesLeft{0};
    uint64_t m_frames{0};
    double m_judged{0};            //!< the frames that decide whether the user is satisfied
    double m_onTime{0};            //!< of those
    std::deque<Pending> m_pending; //!< the latest frames
};

} // namespace ns3::slicing

#endif // SLICING_REAL_TIME_SOURCE_H
