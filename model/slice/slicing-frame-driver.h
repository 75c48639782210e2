// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FRAME_DRIVER_H
#define SLICING_FRAME_DRIVER_H

#include "slicing-controller.h"

namespace ns3::slicing
{

/**
 * Takes the controllers of cells through their frames in step: all end a frame, then all admit
 * their slices, then all begin the next. So no cell's report depends on what another has decided
 * at the same instant, and an agent that they share has seen all of a frame before it decides.
 */
class FrameDriver : public SimpleRefCount<FrameDriver>
{
  public:
    /**
     * Drives a controller with ns-3 events from now on, in step with the others that start at this
     * instant and have its FrameDuration.
     */
    static void Start(Ptr<Controller> controller);

    void Add(Ptr<Controller> controller);

    /// Throws an Error for a slice's Qoe target that no source in any of the cells measures.
    void CheckQoeTargets() const;

    const std::vector<Ptr<Controller>>& GetControllers() const
    {
        return m_controllers;
    }

    /// Lets slices come and go, once a frame.
    void Prepare();

    /**
     * Begins a frame. After an Error it may be called again, and goes on with the cell that failed.
     * \param allocations one for each cell, or null for those of the agents
     */
    void BeginFrame(const std::vector<Allocation>* allocations = nullptr);

    /// Ends the frame where Controller::Flush has not. \return the reward of the cells that it
    /// ended
    double EndFrame();

  private:
    void Tick(Time frameDuration);

    std::vector<Ptr<Controller>> m_controllers;
};

} // namespace ns3::slicing

#endif // SLICING_FRAME_DRIVER_H
