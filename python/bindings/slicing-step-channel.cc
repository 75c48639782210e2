// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-step-channel.h"

#include "ns3/slicing-error.h"

#include <poll.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstring>
#include <utility>

namespace ns3::slicing
{

namespace
{

using Clock = std::chrono::steady_clock;

constexpr std::chrono::microseconds SPIN{100};

/// Lets a share such as 1 - 0.7 - 0.3 pass.
constexpr double ROUNDING = 1e-6;

/// \return false if the other end of the pipe has closed
bool
Wait(sem_t& semaphore, int pipe)
{
    for (const auto end = Clock::now() + SPIN; Clock::now() < end;)
    {
        if (sem_trywait(&semaphore) == 0)
        {
            return true;
        }
    }
    for (pollfd other{pipe, 0, 0}; poll(&other, 1, 0) <= 0;)
    {
        timespec until{};
        clock_gettime(CLOCK_REALTIME, &until);
        ++until.tv_sec;
        if (sem_timedwait(&semaphore, &until) == 0)
        {
            return true;
        }
    }
    return false;
}

} // namespace

int
CreateSharedMemory()
{
    const int file = memfd_create("ns3-slicing", MFD_CLOEXEC);
    if (file < 0)
    {
        Fail("cannot share memory with another process: ", std::strerror(errno));
    }
    return file;
}

struct StepChannel::Shared
{
    alignas(64) sem_t begun;
    uint32_t command;
    alignas(64) sem_t ended;
    bool failed;
};

StepChannel::StepChannel(int memory, int pipe, bool isParent)
    : m_pipe(pipe)
{
    void* address =
        ftruncate(memory, sizeof(Shared)) == 0
            ? mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0)
            : MAP_FAILED;
    if (address == MAP_FAILED)
    {
        Fail("cannot share memory with another process: ", std::strerror(errno));
    }
    m_shared = static_cast<Shared*>(address);
    if (isParent)
    {
        sem_init(&m_shared->begun, 1, 0);
        sem_init(&m_shared->ended, 1, 0);
    }
}

StepChannel::~StepChannel()
{
    munmap(m_shared, sizeof(Shared));
}

void
StepChannel::Send(uint32_t command)
{
    m_shared->command = command;
    sem_post(&m_shared->begun);
}

void
StepChannel::Await()
{
    m_failed = !Wait(m_shared->ended, m_pipe) || m_shared->failed;
}

bool
StepChannel::HasFailed() const
{
    return m_failed;
}

bool
StepChannel::Serve(Environment* environment)
{
    while (Wait(m_shared->begun, m_pipe))
    {
        if (m_shared->command == 0)
        {
            return true;
        }
        try
        {
            environment->CheckStep(m_shared->command);
            environment->Step(m_shared->command);
        }
        catch (...)
        {
            m_shared->failed = true;
            sem_post(&m_shared->ended);
            throw;
        }
        m_shared->failed = false;
        sem_post(&m_shared->ended);
    }
    return false;
}

Stepper::Stepper(Environment* local,
                 std::vector<StepChannel*> workers,
                 std::vector<Bounds> parts,
                 const double* actions,
                 std::size_t members)
    : m_local(local),
      m_workers(std::move(workers)),
      m_parts(std::move(parts)),
      m_actions(actions),
      m_members(members)
{
}

void
Stepper::CheckActions() const
{
    const double* next = m_actions;
    for (std::size_t member = 0; member < m_members; ++member)
    {
        for (const auto& [name, size, low, high, whole] : m_parts)
        {
            for (std::size_t i = 0; i < size; ++i, ++next)
            {
                if (!(*next >= low - ROUNDING && *next <= high + ROUNDING) ||
                    (whole && *next != std::floor(*next)))
                {
                    Fail("entry ",
                         i,
                         " of the action",
                         m_members > 1 ? " of member " + std::to_string(member) : "",
                         " is ",
                         *next,
                         ", but '",
                         name,
                         "' takes ",
                         whole ? "whole " : "",
                         "numbers from ",
                         low,
                         " to ",
                         high);
                }
            }
        }
    }
}

bool
Stepper::Run(uint32_t command)
{
    if (m_local)
    {
        m_local->CheckStep(command);
    }
    if (command & Environment::WITH_ACTIONS)
    {
        CheckActions();
    }
    for (auto* worker : m_workers)
    {
        worker->Send(command);
    }
    try
    {
        if (m_local)
        {
            m_local->Step(command);
        }
    }
    catch (...)
    {
        m_failure = std::current_exception();
    }
    bool failed = m_failure != nullptr;
    for (auto* worker : m_workers)
    {
        worker->Await();
        failed |= worker->HasFailed();
    }
    // The members here must not go on without the others.
    if (failed && m_local)
    {
        m_local->Close();
    }
    return !failed;
}

void
Stepper::Rethrow()
{
    if (m_failure)
    {
        std::rethrow_exception(std::exchange(m_failure, nullptr));
    }
}

} // namespace ns3::slicing
