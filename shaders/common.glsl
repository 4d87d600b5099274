// Put into every shader, after its first line.

// White for a hue below zero. The circle is that of channel_of_hue in sim/fields/marker_types.hpp.
vec3 color_of_hue(float hue) {
  return hue < 0.0 ? vec3(1.0) : 0.6 + 0.4 * cos(6.2831853 * (hue - vec3(0.0, 1.0, 2.0) / 3.0));
}
