#include "sim/device/cuda/device.cuh"
#include "sim/lattice/device_moving_bodies.hpp"

namespace eddyline {

template <class Real, bool Carries>
inline constexpr int cuda::kLeastBlocks<FromRow<StepNearMovingBodies<Real, Carries>>> =
    Carries || sizeof(Real) > 4 ? 1 : 2;
template <class Real> inline constexpr int cuda::kLeastBlocks<AdvanceUnits<Real>> = 1;
template <class Real> inline constexpr int cuda::kLeastBlocks<ResolveContacts<Real>> = 1;

template <class Real>
std::unique_ptr<MovingBodies<Real>> make_moving_bodies(const CudaDevice& device,
                                                       const Geometry& geometry) {
  return std::make_unique<DeviceMovingBodies<CudaDevice, Real>>(device, geometry);
}
template std::unique_ptr<MovingBodies<float>> make_moving_bodies(const CudaDevice&,
                                                                 const Geometry&);
template std::unique_ptr<MovingBodies<double>> make_moving_bodies(const CudaDevice&,
                                                                  const Geometry&);

} // namespace eddyline
