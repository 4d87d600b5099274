// The drag of a cylinder in a channel, on a coarse grid. The exact figure is 5.58.
#include <eddyline/eddyline.hpp>

#include <iostream>

int main() try {
  eddyline::Tunnel tunnel("schaefer-turek-1", {"domain.cells=[220,41]"});
  while (!tunnel.settled()) {
    tunnel.advance(1000);
  }
  std::cout << tunnel.forces("cylinder").cd.last << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
