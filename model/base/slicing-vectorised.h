// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_VECTORISED_H
#define SLICING_VECTORISED_H

// The build compiles each source that includes this file with -O3 and without fused multiply-add,
// so that its loops are vectorised and round alike on every processor.

#include <cstddef>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

/// Marks a function of which there is a version for each width of vector, chosen at run time.
#if defined(__x86_64__) && defined(__GLIBC__)
#define SLICING_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define SLICING_VECTORISED
#endif

namespace ns3::slicing
{

/**
 * While it lives, numbers below 1e-38 count as 0. Averages that decay reach that range, and many
 * x86 processors are a hundred times slower there.
 */
class FlushDenormals
{
  public:
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;

#ifdef __x86_64__
    FlushDenormals()
    {
        _mm_setcsr(m_before | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    }

    ~FlushDenormals()
    {
        _mm_setcsr(m_before);
    }

  private:
    unsigned m_before{_mm_getcsr()};
#else
    FlushDenormals()
    {
    }
#endif
};

} // namespace ns3::slicing

#endif // SLICING_VECTORISED_H
