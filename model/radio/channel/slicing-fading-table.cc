// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-fading-table.h"

#include "slicing-decibels.h"

#include "ns3/slicing-random.h"

#include <unsupported/Eigen/FFT>

#include <algorithm>
#include <array>
#include <complex>
#include <deque>
#include <numeric>
#include <tuple>

namespace ns3::slicing
{

namespace
{

using Amplitude = std::complex<float>;

struct DelayLine
{
    double direct;              //!< the power of the path in line of sight
    std::vector<double> delays; //!< over the delay spread
    std::vector<double> powers; //!< of the Rayleigh taps, in dB
};

/// TR 38.901 tables 7.7.2-1 to 7.7.2-5.
const DelayLine&
GetDelayLine(DelayProfile profile)
{
    // clang-format off
    static const std::array<DelayLine, 5> lines{{
        {0,
         {0, 0.3819, 0.4025, 0.5868, 0.4610, 0.5375, 0.6708, 0.5750, 0.7618, 1.5375, 1.8978, 2.2242,
          2.1718, 2.4942, 2.5119, 3.0582, 4.0810, 4.4579, 4.5695, 4.7966, 5.0066, 5.3043, 9.6586},
         {-13.4, 0, -2.2, -4, -6, -8.2, -9.9, -10.5, -7.5, -15.9, -6.6, -16.7,
          -12.4, -15.2, -10.8, -11.3, -12.7, -16.2, -18.3, -18.9, -16.6, -19.9, -29.7}},
        {0,
         {0, 0.1072, 0.2155, 0.2095, 0.2870, 0.2986, 0.3752, 0.5055, 0.3681, 0.3697, 0.5700, 0.5283,
          1.1021, 1.2756, 1.5474, 1.7842, 2.0169, 2.8294, 3.0219, 3.6187, 4.1067, 4.2790, 4.7834},
         {0, -2.2, -4, -3.2, -9.8, -1.2, -3.4, -5.2, -7.6, -3, -8.9, -9,
          -4.8, -5.7, -7.5, -1.9, -7.6, -12.2, -9.8, -11.4, -14.9, -9.2, -11.3}},
        {0,
         {0, 0.2099, 0.2219, 0.2329, 0.2176, 0.6366, 0.6448, 0.6560, 0.6584, 0.7935, 0.8213, 0.9336,
          1.2285, 1.3083, 2.1704, 2.7105, 4.2589, 4.6003, 5.4902, 5.6077, 6.3065, 6.6374, 7.0427,
          8.6523},
         {-4.4, -1.2, -3.5, -5.2, -2.5, 0, -2.2, -3.9, -7.4, -7.1, -10.7, -11.1,
          -5.1, -6.8, -8.7, -13.2, -13.9, -13.9, -15.8, -17.1, -16, -15.7, -21.6, -22.8}},
        {FromDecibels(-0.2),
         {0, 0.035, 0.612, 1.363, 1.405, 1.804, 2.596, 1.775, 4.042, 7.937, 9.424, 9.708, 12.525},
         {-13.5, -18.8, -21, -22.8, -17.9, -20.1, -21.9, -22.9, -27.8, -23.6, -24.8, -30, -27.7}},
        {FromDecibels(-0.03),
         {0, 0.5133, 0.5440, 0.5630, 0.5440, 0.7112, 1.9092, 1.9293, 1.9589, 2.6426, 3.7136, 5.4524,
          12.0034, 20.6519},
         {-22.03, -15.8, -18.1, -19.8, -22.9, -22.4, -18.6, -20.8, -22.6, -22.3, -25.6, -20.2,
          -29.8, -29.2}}}};
    // clang-format on
    return lines.at(profile);
}

/// The largest Doppler shift, in lines of the table's spectrum.
constexpr int DOPPLER_LINES = FadingTable::ROWS / FadingTable::ROWS_PER_PERIOD;

/// \return the power of Clarke's spectrum in one line
double
ClarkePower(int line)
{
    auto below = [](double edge) { return std::asin(std::clamp(edge / DOPPLER_LINES, -1.0, 1.0)); };
    return (below(line + 0.5) - below(line - 0.5)) / M_PI;
}

/// \return the Doppler spectrum of the channel at one frequency; the same taps at any frequency
std::vector<Amplitude>
DopplerSpectrum(const FadingTable::Shape& shape,
                const std::vector<Amplitude>& draws,
                double frequency)
{
    const DelayLine& line = GetDelayLine(shape.profile);
    double scattered = 0;
    std::vector<Amplitude> taps;
    for (std::size_t tap = 0; tap < line.delays.size(); ++tap)
    {
        const double power = FromDecibels(line.powers[tap]);
        scattered += power;
        taps.emplace_back(std::polar(std::sqrt(power),
                                     -2 * M_PI * frequency * line.delays[tap] * shape.delaySpread));
    }
    std::vector<Amplitude> spectrum(FadingTable::ROWS);
    auto draw = draws.begin();
    for (int shift = -DOPPLER_LINES; shift <= DOPPLER_LINES; ++shift)
    {
        spectrum[(shift + FadingTable::ROWS) % FadingTable::ROWS] =
            std::inner_product(taps.begin(), taps.end(), draw, Amplitude());
        draw += static_cast<std::ptrdiff_t>(taps.size());
    }
    // Clause 7.7.2 puts the direct path at 0.7 of the largest shift.
    spectrum[DOPPLER_LINES * 7 / 10] +=
        static_cast<float>(std::sqrt(line.direct + shape.ricianK * scattered));
    return spectrum;
}

/// \return an amplitude for each Doppler line and tap
std::vector<Amplitude>
DrawScatterers(DelayProfile profile)
{
    // The seed is fixed, so that simulations can share a table. They differ in where they read it.
    Random random(0, profile);
    std::vector<Amplitude> draws;
    for (int shift = -DOPPLER_LINES; shift <= DOPPLER_LINES; ++shift)
    {
        for (std::size_t tap = 0; tap < GetDelayLine(profile).delays.size(); ++tap)
        {
            draws.emplace_back(
                std::polar(std::sqrt(ClarkePower(shift)), 2 * M_PI * random.Uniform()));
        }
    }
    return draws;
}

} // namespace

bool
FadingTable::Shape::operator==(const Shape& other) const
{
    auto tie = [](const Shape& s) {
        return std::tie(s.profile, s.delaySpread, s.ricianK, s.rbs, s.rbgSize, s.rbWidth);
    };
    return tie(*this) == tie(other);
}

FadingTable::FadingTable(const Shape& shape)
    : m_shape(shape),
      m_subbands((shape.rbs + shape.rbgSize - 1) / shape.rbgSize),
      m_gains(std::size_t{ROWS} * (m_subbands + 1))
{
    const auto draws = DrawScatterers(shape.profile);
    Eigen::FFT<float> fft;
    std::vector<Amplitude> channel;
    for (uint32_t subband = 0; subband < m_subbands; ++subband)
    {
        const uint32_t first = subband * shape.rbgSize;
        const double middle = (first + std::min(first + shape.rbgSize, shape.rbs)) / 2.0;
        fft.fwd(channel, DopplerSpectrum(shape, draws, middle * shape.rbWidth));
        auto power = [](Amplitude a) { return a.real() * a.real() + a.imag() * a.imag(); };
        double sum = 0;
        for (const Amplitude& amplitude : channel)
        {
            sum += power(amplitude);
        }
        const auto scale = static_cast<float>(ROWS / sum);
        for (std::size_t row = 0; row < ROWS; ++row)
        {
            float* gains = &m_gains[row * (m_subbands + 1)];
            gains[subband] = scale * power(channel[row]);
            gains[m_subbands] += gains[subband] / static_cast<float>(m_subbands);
        }
    }
}

std::shared_ptr<const FadingTable>
FadingTable::Get(const Shape& shape)
{
    constexpr std::size_t kept = 16;
    static std::deque<std::shared_ptr<const FadingTable>> tables;
    for (const auto& table : tables)
    {
        if (table->GetShape() == shape)
        {
            return table;
        }
    }
    if (tables.size() == kept)
    {
        tables.pop_front();
    }
    return tables.emplace_back(std::make_shared<FadingTable>(shape));
}

} // namespace ns3::slicing
