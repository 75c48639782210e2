// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_STEP_CHANNEL_H
#define SLICING_STEP_CHANNEL_H

#include "slicing-environment.h"

namespace ns3::slicing
{

/// \return the descriptor of an empty file in memory. Conda's Python lacks os.memfd_create.
int CreateSharedMemory();

/**
 * Carries steps to an Environment in another process, through semaphores in shared memory. Each end
 * spins briefly before it sleeps, since a step may take less time than waking a process does.
 */
class StepChannel
{
  public:
    /**
     * \param memory the descriptor of a file that both ends map
     * \param pipe the descriptor of a socket that closes if the other end dies
     * \param isParent the parent's end is made first
     */
    StepChannel(int memory, int pipe, bool isParent);
    ~StepChannel();
    StepChannel(const StepChannel&) = delete;
    StepChannel& operator=(const StepChannel&) = delete;

    /// Starts a step, or with 0 makes Serve return, so that the worker reads the pipe.
    void Send(uint32_t command);

    /// Waits for the end of a step.
    void Await();

    /// \return whether the last step threw an exception in the worker, or the worker died
    bool HasFailed() const;

    /// The worker's end: does steps until a call is announced. \return false if the parent is gone
    bool Serve(Environment* environment);

  private:
    struct Shared;

    Shared* m_shared;
    int m_pipe;
    bool m_failed{false};
};

/// Checks the actions of all members, and has all processes step at once.
class Stepper
{
  public:
    /// The name, size, bounds and wholeness of a part of an action.
    using Bounds = std::tuple<std::string, std::size_t, double, double, bool>;

    /// \param local null if this process runs no member
    Stepper(Environment* local,
            std::vector<StepChannel*> workers,
            std::vector<Bounds> parts,
            const double* actions,
            std::size_t members);

    /**
     * Throws an Error, and changes nothing, if the step cannot begin.
     * \return false if it failed on the way, which ends the episode
     */
    bool Run(uint32_t command);

    /// Throws what made the last step fail in this process, if anything did.
    void Rethrow();

  private:
    void CheckActions() const;

    Environment* const m_local;
    const std::vector<StepChannel*> m_workers;
    const std::vector<Bounds> m_parts;
    const double* const m_actions;
    const std::size_t m_members;
    std::exception_ptr m_failure;
};

} // namespace ns3::slicing

#endif // SLICING_STEP_CHANNEL_H
