/* Launching sweeps on a GPU: a shape of strip for each depth, and the cutting of the grid into tiles. */
#include "relax/strip.cuh"

namespace {

/* The strips at the sides are slower, and go first so that none is left for the end. The last two may both hold the
 * last column. */
template <class STRIP, int BLOCKS>
__global__ void __launch_bounds__(STRIP::THREADS, BLOCKS)
    sweep(const tw_sweep_launch launch, unsigned bands, int height) {
  extern __shared__ chunk shared[];
  const unsigned strips = gridDim.x / bands, number = (blockIdx.x / bands + 2 * strips - 2) % strips;
  const int64_t first = launch.first + (int64_t)(blockIdx.x % bands) * height;
  STRIP(launch, shared, (int64_t)number * STRIP::YIELD, first, tw_least(first + height, launch.end)).walk();
}

struct shape {
  void (*kernel)(tw_sweep_launch, unsigned, int);
  int depth, yield, threads, shared_bytes;
};

/* BLOCKS should fit a multiprocessor at once, which limits their registers. */
template <class STRIP, int BLOCKS> constexpr shape shape_of() {
  return {sweep<STRIP, BLOCKS>, STRIP::DEPTH, STRIP::YIELD, STRIP::THREADS, STRIP::SHARED_BYTES};
}

/* Warps, sweeps a warp, columns a lane, rows a group, groups ahead. */
const shape shapes[] = {
#if TW_REAL_BYTES == 4
    shape_of<strip<4, 4, 8, 4, 3>, 4>(), shape_of<strip<4, 2, 8, 4, 3>, 4>(),
#else
    shape_of<strip<4, 4, 8, 4, 3>, 2>(), shape_of<strip<4, 2, 4, 4, 3>, 4>(),
#endif
    shape_of<strip<2, 2, 4, 2, 4>, 8>(), shape_of<strip<1, 2, 4, 2, 4>, 8>(), shape_of<strip<1, 1, 4, 2, 4>, 8>()};

int device_attribute(cudaDeviceAttr attribute) {
  int device = 0, value = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&value, attribute, device);
  return value;
}

uint64_t prepare() {
  uint64_t depths = 0;
  for (const shape &each : shapes) {
    if (each.shared_bytes > device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)) continue;
    cudaFuncSetAttribute(each.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, each.shared_bytes);
    depths |= (uint64_t)1 << each.depth;
  }
  return depths;
}

/* Tiles should fill the GPU a whole number of times: often enough to even out their speeds, but with little overlap. */
int64_t band_height(const shape &chosen, int64_t rows, int64_t strips) {
  constexpr int MOST_WAVES = 4, TALLEST = 1 << 20;
  int resident = 1;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, chosen.kernel, chosen.threads, chosen.shared_bytes);
  const int64_t at_once = tw_greatest(resident * device_attribute(cudaDevAttrMultiProcessorCount), 1);
  const int64_t waves = tw_greatest(tw_least(rows * strips / (at_once * 24 * chosen.depth), MOST_WAVES), 1);
  return tw_least(tw_rounds(rows, tw_greatest(waves * at_once / strips, 1)), TALLEST);
}

void run(const tw_sweep_launch *launch, int) {
  const shape *chosen = shapes;
  while (chosen->depth != launch->depth) chosen++;
  const int64_t rows = launch->end - launch->first, strips = tw_rounds(launch->columns, chosen->yield);
  const int64_t height = band_height(*chosen, rows, strips), bands = tw_rounds(rows, height);
  chosen->kernel<<<strips * bands, chosen->threads, chosen->shared_bytes>>>(*launch, bands, height);
}

} // namespace

extern "C" const tw_sweep_kernel TW_KERNEL = {TW_TARGET_NAME, TW_REAL_BYTES, 0, prepare, run};
