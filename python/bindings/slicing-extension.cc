// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-driver.h"
#include "slicing-environment-bindings.h"

#include "ns3/slicing-attributes.h"
#include "ns3/slicing-built-in.h"
#include "ns3/slicing-learning.h"
#include "ns3/slicing-observation.h"

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cmath>

namespace ns3::slicing
{

namespace py = pybind11;

namespace
{

/// About what one RB per slot carries in a frame at the top MCS.
constexpr double NOMINAL_BYTES = 1500;

/// Bounds what Python reports, so that sums and counts stay in range.
constexpr double LARGEST = 1e15;

void
TranslateError(std::exception_ptr thrown)
{
    try
    {
        std::rethrow_exception(thrown);
    }
    catch (const Error& error)
    {
        // A message may quote a file that is not UTF-8.
        const auto message = py::bytes(error.what()).attr("decode")("utf-8", "replace");
        PyErr_SetObject(py::module_::import("ns3_slicing.errors").attr("SlicingError").ptr(),
                        message.ptr());
    }
}

/// Reads the fields of a Python record, such as a Report.
struct Fields
{
    py::object record;
    std::string place;

    double Number(const char* name, double least = 0, double most = LARGEST) const
    {
        const py::object field = record.attr(name);
        const double value = PyFloat_AsDouble(field.ptr());
        if (PyErr_Occurred() || !(value >= least && value <= most))
        {
            PyErr_Clear();
            Fail(place,
                 name,
                 " is ",
                 std::string(py::repr(field)),
                 ", but must be a number from ",
                 least,
                 " to ",
                 most);
        }
        return value;
    }

    double Share(const char* name) const
    {
        return Number(name, 0, 1);
    }

    uint64_t Count(const char* name, double least = 0, double most = LARGEST) const
    {
        const double value = Number(name, least, most);
        if (value != std::floor(value))
        {
            Fail(place, name, " is ", value, ", but must be a whole number");
        }
        return static_cast<uint64_t>(value);
    }

    bool Flag(const char* name) const
    {
        return Share(name) > 0;
    }

    bool Has(const char* name) const
    {
        return !record.attr(name).is_none();
    }
};

LinkReport
ReadLink(const Fields& fields)
{
    LinkReport link;
    link.demandRb = fields.Number("demand_rb");
    link.usedRb = fields.Number("used_rb");
    link.backlogRb = fields.Number("backlog_rb");
    link.backlogBytes = fields.Number("backlog_bytes");
    link.bytesPerRb = fields.Number("bytes_per_rb");
    link.delay = fields.Number("delay");
    if (fields.Has("offered_bytes") || fields.Has("served_bytes"))
    {
        link.offeredBytes = fields.Count("offered_bytes");
        link.servedBytes = fields.Count("served_bytes");
    }
    else
    {
        // An agent would take RBs that serve no bytes for RBs lost to block errors.
        link.offeredBytes = std::llround(link.demandRb * NOMINAL_BYTES);
        link.servedBytes = std::llround(link.usedRb * NOMINAL_BYTES);
    }
    link.offeredPackets = fields.Count("offered_packets");
    link.deliveredPackets = fields.Count("delivered_packets");
    link.droppedPackets = fields.Count("dropped_packets");
    link.duePackets = fields.Count("due_packets");
    link.latePackets = fields.Count("late_packets");
    link.sla = {fields.Share("late_ratio"),
                fields.Share("loss_ratio"),
                fields.Share("rate_ratio"),
                fields.Flag("delay_missed"),
                fields.Flag("rate_missed"),
                fields.Flag("loss_missed")};

    const double waiting = std::max(link.demandRb, link.usedRb + link.backlogRb);
    link.idle = waiting == 0;
    link.satisfaction = fields.Has("satisfaction") ? fields.Share("satisfaction")
                        : link.idle                ? 1
                                                   : link.usedRb / waiting;
    return link;
}

Driver::Outcome
ReadOutcome(const Fields& fields)
{
    Driver::Outcome outcome;
    for (auto direction : DIRECTIONS)
    {
        const char* name = DIRECTION_NAMES[direction];
        if (fields.Has(name))
        {
            outcome.report.link[direction] =
                ReadLink({fields.record.attr(name), fields.place + name + "."});
        }
    }
    outcome.report.usedProcessing = fields.Number("used_processing");
    outcome.report.usedBuffer = fields.Number("used_buffer");
    outcome.report.usedBackhaul = fields.Number("used_backhaul");
    outcome.report.ues = fields.Count("ues", 0, UINT32_MAX);
    outcome.reward = {0,
                      fields.Number("rb_penalty"),
                      fields.Number("delay_penalty"),
                      fields.Number("cost")};
    outcome.reward.fee = fields.Number("reward", -LARGEST) - outcome.reward.Total();
    return outcome;
}

std::unique_ptr<Driver>
MakeDriver(const std::string& agent,
           const Driver::Attributes& attributes,
           uint64_t run,
           const py::object& cell)
{
    const Fields fields{cell, "Cell."};
    Capacity capacity;
    capacity.rb[DOWNLINK] = fields.Count("downlink_rb", 1, MAX_RBS);
    capacity.rb[UPLINK] = fields.Count("uplink_rb", 0, MAX_RBS);
    capacity.slaFrames = fields.Count("sla_frames", 1, 1e6);
    capacity.slotShare = {fields.Share("downlink_slots"), fields.Share("uplink_slots")};
    capacity.processing = fields.Number("processing");
    capacity.bufferBytes = fields.Count("buffer_bytes");
    capacity.backhaulBps = fields.Count("backhaul_bps");
    capacity.processingTied = fields.Flag("tie_processing");
    capacity.hasPackets = fields.Flag("queues");
    capacity.lends = fields.Flag("lends");
    return std::make_unique<Driver>(agent,
                                    attributes,
                                    run,
                                    capacity,
                                    Seconds(fields.Number("frame_s", 125e-6, 100)));
}

void
BindDriver(py::module_& module)
{
    py::class_<Driver>(module, "Driver")
        .def(py::init(&MakeDriver))
        .def("add_slice", &Driver::AddSlice)
        .def("set_present", &Driver::SetPresent)
        .def("decide",
             [](Driver& self) {
                 py::dict quotas;
                 for (const auto& s : self.Decide().slices)
                 {
                     quotas[py::str(s.slice->name)] = py::make_tuple(s.quota.Rb(DOWNLINK),
                                                                     s.quota.Rb(UPLINK),
                                                                     s.quota.amount[PROCESSING],
                                                                     s.quota.amount[BUFFER],
                                                                     s.quota.amount[BACKHAUL]);
                 }
                 return quotas;
             })
        .def("observe",
             [](Driver& self, const std::map<std::string, py::object>& reports) {
                 std::map<std::string, Driver::Outcome> outcomes;
                 for (const auto& [name, report] : reports)
                 {
                     outcomes[name] = ReadOutcome({report, "slice '" + name + "': "});
                 }
                 self.Observe(std::move(outcomes));
             })
        .def("set",
             [](Driver& self, const std::string& name, const std::string& text) {
                 SetChecked(self.GetAgent(), name, text);
             })
        .def("reset", &Driver::Reset)
        .def("save", &Driver::Save)
        .def("load", &Driver::Load);
}

} // namespace

PYBIND11_MODULE(_core, module)
{
    py::register_local_exception_translator(&TranslateError);
    SetLearnLibraryGuard([] { py::module_::import("ns3_slicing.libtorch").attr("claim")(); });
    SetAutogradRunner([](const std::function<void()>& update) {
        const py::gil_scoped_release released;
        update();
    });

    module.attr("PYTORCH_VERSION") = SLICING_PYTORCH_VERSION;
    module.attr("RESOURCES") = RESOURCES.size();
    module.attr("MAX_SLICES") = MAX_SLICES;
    module.attr("MAX_RBS") = MAX_RBS;
    module.attr("OBSERVATION_COLUMNS") = py::tuple(py::cast(GetObservationColumns()));
    module.def("is_built_in",
               [](const std::string& name) { return FindBuiltInScenario(name).has_value(); });
    BindEnvironment(module);
    BindDriver(module);
}

} // namespace ns3::slicing
