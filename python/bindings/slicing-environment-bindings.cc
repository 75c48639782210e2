// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-environment-bindings.h"

#include "slicing-step-channel.h"

#include <pybind11/functional.h>
#include <pybind11/stl.h>

namespace ns3::slicing
{

namespace py = pybind11;

namespace
{

std::unique_ptr<Environment>
MakeEnvironment(const py::dict& given)
{
    EnvironmentOptions options{};
    auto read = [&given](const char* key, auto& value) {
        value = given[key].cast<std::decay_t<decltype(value)>>();
    };
    read("scenario", options.scenario);
    read("overrides", options.overrides);
    read("data", options.data);
    read("parts", options.parts);
    read("resources", options.resources);
    read("action_step", options.actionStep);
    read("schedulers", options.schedulers);
    read("max_slices", options.maxSlices);
    read("fields", options.fields);
    read("has_agent", options.hasAgent);
    read("load", options.load);
    read("own_reward", options.ownReward);
    read("own_observation", options.ownObservation);
    return std::make_unique<Environment>(options);
}

py::dict
DescribeEnvironment(const Environment& self)
{
    using pybind11::literals::operator""_a;
    const auto& [options, shape, actions, values] = self.GetFormat();
    py::list parts;
    for (const auto& p : actions.GetParts())
    {
        parts.append(py::make_tuple(p.name, p.per, p.width, p.low, p.high, p.whole));
    }
    return py::dict("slice_names"_a = shape.sliceNames,
                    "cells"_a = shape.cells,
                    "rows"_a = shape.rows,
                    "frames"_a = shape.frames,
                    "frame_s"_a = shape.frameSeconds,
                    "ue_cells"_a = shape.ueCells,
                    "ue_slices"_a = shape.ueSlices,
                    "part_list"_a = parts,
                    "slice_fields"_a = values.GetSliceNames(),
                    "ue_fields"_a = values.GetUeNames(),
                    "shares_process"_a = self.SharesProcess());
}

/// NumPy's C interface is avoided, since pybind11 before 2.12 misreads the arrays of NumPy 2.
template <typename T = double>
T*
RowOf(const py::buffer_info& array, py::ssize_t member)
{
    return reinterpret_cast<T*>(static_cast<char*>(array.ptr) + member * array.strides[0]);
}

/// \param buffers in the order of MemberArrays
void
BindArrays(Environment& self, const py::list& buffers, const Environment::OwnReward& reward)
{
    std::vector<py::buffer_info> arrays;
    for (const auto& buffer : buffers)
    {
        arrays.push_back(buffer.cast<py::buffer>().request(true));
    }
    std::vector<MemberArrays> members;
    for (py::ssize_t i = 0; i < arrays.at(7).shape[0]; ++i)
    {
        members.push_back({RowOf(arrays[0], i),
                           RowOf<float>(arrays[1], i),
                           RowOf(arrays[2], i),
                           RowOf(arrays[3], i),
                           {RowOf(arrays[4], i), RowOf(arrays[5], i)},
                           {RowOf(arrays[6], i), RowOf(arrays[7], i)}});
    }
    self.Bind(members, reward);
}

using StartTuple = std::tuple<uint64_t, std::vector<std::string>, std::string, std::string, bool>;

/// \return for each member, the frames of its warm-up and of its ReportDelay
std::vector<std::pair<uint64_t, uint64_t>>
ResetMembers(Environment& self, const std::vector<StartTuple>& given)
{
    std::vector<EpisodeStart> starts;
    starts.reserve(given.size());
    for (const auto& [run, overrides, out, name, overwrite] : given)
    {
        starts.push_back({run, overrides, out, name, overwrite});
    }
    self.Reset(starts);
    std::vector<std::pair<uint64_t, uint64_t>> frames(starts.size());
    for (std::size_t member = 0; member < frames.size(); ++member)
    {
        const Episode& episode = self.GetEpisode(member);
        frames[member] = {episode.GetWarmUpFrames(), episode.GetReportFrames()};
    }
    return frames;
}

std::unique_ptr<Stepper>
MakeStepper(Environment* local,
            const std::vector<StepChannel*>& workers,
            const std::vector<Stepper::Bounds>& parts,
            const py::buffer& actions)
{
    const auto array = actions.request();
    return std::make_unique<Stepper>(local, workers, parts, RowOf(array, 0), array.shape[0]);
}

} // namespace

void
BindEnvironment(py::module_& module)
{
    module.attr("FIELDS") = py::tuple(py::cast(ValueTable::ListNames(false)));
    module.attr("DEFAULT_FIELDS") = py::tuple(py::cast(ValueTable::ListNames(true)));
    module.attr("BEGIN") = uint32_t{Environment::BEGIN};
    module.attr("WITH_ACTIONS") = uint32_t{Environment::WITH_ACTIONS};
    module.attr("CONCLUDE") = uint32_t{Environment::CONCLUDE};
    module.attr("UNPAID") = uint32_t{Environment::UNPAID};

    module.def("create_shared_memory", &CreateSharedMemory);
    py::class_<Environment>(module, "Environment")
        .def(py::init(&MakeEnvironment))
        .def("describe", &DescribeEnvironment)
        .def("bind", &BindArrays, py::keep_alive<1, 2>())
        .def("reset", &ResetMembers)
        .def("act", &Environment::Act)
        .def("change", &Environment::Change)
        .def("save", &Environment::Save)
        .def("close", &Environment::Close);
    py::class_<StepChannel>(module, "Channel")
        .def(py::init<int, int, bool>())
        .def("announce_call", [](StepChannel& self) { self.Send(0); })
        .def("has_failed", &StepChannel::HasFailed)
        .def("serve", &StepChannel::Serve);
    py::class_<Stepper>(module, "Stepper")
        .def(py::init(&MakeStepper),
             py::keep_alive<1, 2>(),
             py::keep_alive<1, 3>(),
             py::keep_alive<1, 5>())
        .def("run", &Stepper::Run)
        .def("rethrow", &Stepper::Rethrow);
}

} // namespace ns3::slicing
