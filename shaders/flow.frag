#version 330 core
// Colours the sampled field and lays the bodies over it.
in vec2 place;
out vec4 color;

uniform sampler2D field;   // value times fluid, and fluid
uniform sampler2D palette;
uniform sampler2D bodies;  // coverage, at the viewport's resolution
uniform vec4 to_texel;     // scale and offset from `place` to the field's texels
uniform vec2 texels;       // the part of the field texture that is in use
uniform vec4 domain;       // its lower and upper corners, in `place`
uniform vec2 to_palette;   // scale and offset from a value to 0..1

const vec3 kOutside = vec3(0.055, 0.06, 0.07);
const vec3 kBody = vec3(0.80, 0.82, 0.85);
const vec3 kNotFinite = vec3(1.0, 0.0, 0.8);

vec2 fetch(vec2 at) {
  return texture(field, (clamp(at, vec2(0.0), texels - 1.0) + 0.5) / vec2(textureSize(field, 0))).rg;
}

// A cubic B-spline from four bilinear fetches: no facets, however far the view is zoomed in.
vec2 smooth_field(vec2 at) {
  vec2 base = floor(at), t = at - base, s = 1.0 - t;
  vec2 w0 = s * s * s / 6.0, w1 = 2.0 / 3.0 - t * t * (1.0 - t / 2.0), w3 = t * t * t / 6.0;
  vec2 low = w0 + w1, high = 1.0 - low;
  vec2 a = base - 1.0 + w1 / low, b = base + 1.0 + w3 / high;
  return low.y * (low.x * fetch(a) + high.x * fetch(vec2(b.x, a.y))) +
         high.y * (low.x * fetch(vec2(a.x, b.y)) + high.x * fetch(b));
}

void main() {
  if (any(lessThan(place, domain.xy)) || any(greaterThan(place, domain.zw))) {
    color = vec4(kOutside, 1.0);
    return;
  }
  vec2 at = place * to_texel.xy + to_texel.zw;
  bool magnified = to_texel.x * 3.0 < float(textureSize(bodies, 0).x);
  vec2 weighted = magnified ? smooth_field(at) : fetch(at);
  float value = weighted.x / max(weighted.y, 1e-6);
  float stops = float(textureSize(palette, 0).x);
  float position = clamp(value * to_palette.x + to_palette.y, 0.0, 1.0);
  vec3 fluid = texture(palette, vec2((position * (stops - 1.0) + 0.5) / stops, 0.5)).rgb;
  if (isnan(value) || isinf(value)) {
    fluid = kNotFinite;
  }
  color = vec4(mix(fluid, kBody, texture(bodies, place).r), 1.0);
}
