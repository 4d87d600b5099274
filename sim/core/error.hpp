#pragma once

#include <stdexcept>

namespace eddyline {

/// The user asked for something that cannot be done: a bad scene, option or size.
/// The message names the cause. Any other exception means that the work itself failed.
class InputError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace eddyline
