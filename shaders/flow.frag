#version 330 core
// Colours the sampled field of one level, and lays the bodies over it.
in vec2 place;
out vec4 color;

uniform sampler2D field;   // value times fluid, and fluid
uniform sampler2D palette;
uniform sampler2D bodies;  // coverage, at the viewport's resolution
uniform vec4 to_texel;     // scale and offset from `place` to the field's texels
uniform vec2 texels;       // the part of the field texture that is in use
uniform vec4 fluid_area;   // the lower and upper corners of all that is shown, in `place`
uniform vec4 domain;       // the same for the domain
uniform vec4 to_domain_texel; // these two are for the stream function
uniform vec2 domain_texels;
uniform vec2 to_palette;   // scale and offset from a value to 0..1
uniform sampler2D stream;  // the stream function, on the domain's texels
uniform vec2 to_contour;   // scale and offset from it to a count of contours
uniform sampler2D streaks; // of the whole viewport
uniform sampler2D smoke;   // colour times density, and density
uniform vec4 to_smoke_texel;
uniform vec2 smoke_texels;
uniform vec4 smoke_color;  // its fourth part is 1 if all smoke has it
uniform sampler2D crowd;   // by pixel: the summed colours of its tracers, and their number
uniform vec2 crowd_weight; // from that number to an optical depth
uniform vec2 grain;        // the viewport, in units of its marks

uniform sampler2D surface; // on the domain's texels: the distance into the second fluid, in cells
uniform vec2 to_liquid;    // its sign for the heavier fluid, and the scale from `field` to the reference speed
uniform vec2 up;           // against gravity, or zero

uniform vec3 liquid_color, background, paper, body_color, rim_color;
uniform float relief;

const vec3 kNotFinite = vec3(1.0, 0.0, 0.8);

vec4 fetch(sampler2D layer, vec2 used, vec2 at) {
  return texture(layer, (clamp(at, vec2(0.0), used - 1.0) + 0.5) / vec2(textureSize(layer, 0)));
}

vec4 plain_fetch(sampler2D layer, vec2 used, vec4 to_layer) {
  return fetch(layer, used, place * to_layer.xy + to_layer.zw);
}

// For large texels, a cubic B-spline from four bilinear fetches: it has no facets.
vec4 smooth_fetch(sampler2D layer, vec2 used, vec4 to_layer) {
  vec2 at = place * to_layer.xy + to_layer.zw;
  vec2 base = floor(at), t = at - base, s = 1.0 - t;
  vec2 w0 = s * s * s / 6.0, w1 = 2.0 / 3.0 - t * t * (1.0 - t / 2.0), w3 = t * t * t / 6.0;
  vec2 low = w0 + w1, high = 1.0 - low;
  vec2 a = base - 1.0 + w1 / low, b = base + 1.0 + w3 / high;
  return low.y * (low.x * fetch(layer, used, a) + high.x * fetch(layer, used, vec2(b.x, a.y))) +
         high.y * (low.x * fetch(layer, used, vec2(a.x, b.y)) + high.x * fetch(layer, used, b));
}

// Where a value lies in the palette, from 0 to 1.
float position_of(vec2 weighted) {
  return clamp(weighted.x / max(weighted.y, 1e-6) * to_palette.x + to_palette.y, 0.0, 1.0);
}

// The field's slope towards the top left, as a knife edge there would show it.
float slope(vec2 at) {
  vec2 per_grain = to_texel.xy / grain;
  float reach = max(1.0 / per_grain.x, 2.0); // grains
  vec2 away = vec2(-0.7, 0.7) * reach * per_grain;
  vec2 a = fetch(field, texels, at + away).rg, b = fetch(field, texels, at - away).rg;
  float rise = (position_of(a) - position_of(b)) * min(a.y, b.y) / reach;
  return tanh(clamp(280.0 * rise, -4.0, 4.0));
}

// Mixing two hues would give grey. This keeps the mixture's hue, and gives it back its strength.
vec3 color_of_smoke(vec4 dye) {
  vec3 chroma = dye.rgb - (dye.r + dye.g + dye.b) / 3.0;
  vec3 vivid = hue_tone.x + hue_tone.y * 1.2247 * chroma / max(length(chroma), 0.01 * dye.a + 1e-6);
  return mix(clamp(vivid, 0.0, 1.0), smoke_color.rgb, smoke_color.a);
}

// The hardware's filter has too few bits for a clean contour.
vec2 exact_fetch(sampler2D layer, vec2 used, vec2 at) {
  at = clamp(at, vec2(0.0), used - 1.0);
  ivec2 low = ivec2(at), high = min(low + 1, ivec2(used) - 1);
  vec2 t = at - vec2(low);
  return mix(mix(texelFetch(layer, low, 0).rg, texelFetch(layer, ivec2(high.x, low.y), 0).rg, t.x),
             mix(texelFetch(layer, ivec2(low.x, high.y), 0).rg, texelFetch(layer, high, 0).rg, t.x), t.y);
}

// The colour of a line that shows on this one.
vec3 against(vec3 under) {
  return vec3(1.0 - 0.9 * smoothstep(0.7, 0.8, dot(under, vec3(0.3, 0.6, 0.1))));
}

// How much of the pixel a contour covers. Contours that crowd together fade out.
float contour(float level) {
  float per_pixel = max(length(vec2(dFdx(level), dFdy(level))), 1e-6);
  float half_width = max(0.5, float(textureSize(bodies, 0).y) / 1400.0);
  float pixels = abs(fract(level) - 0.5) / per_pixel;
  return clamp(half_width + 0.5 - pixels, 0.0, 1.0) * (1.0 - smoothstep(0.2, 0.6, per_pixel));
}

// How much of the pixel lies within a short distance of a body.
float near_body() {
  vec2 reach = vec2(1.25, 0.6) / grain.xx * float(textureSize(bodies, 0).x);
  vec2 a = reach / vec2(textureSize(bodies, 0)), b = vec2(-reach.y, reach.x) / vec2(textureSize(bodies, 0));
  return min(texture(bodies, place + a).r + texture(bodies, place - a).r +
             texture(bodies, place + b).r + texture(bodies, place - b).r, 1.0);
}

// `depth` is in cells, and stops at about seven. Light comes from above, and fades in the liquid.
vec3 liquid_at(float depth, vec2 outwards) {
  vec2 moving = plain_fetch(field, texels, to_texel).rg;
  float speed = smoothstep(0.1, 2.6, to_liquid.y * moving.x / max(moving.y, 1e-6));
  float height = dot((place - domain.xy) / (domain.zw - domain.xy) - 0.5, up);
  float shallow = exp(-0.55 * max(depth, 0.0));
  float lit = dot(outwards, normalize(up + vec2(-0.35, 0.3)));
  vec3 pale = mix(liquid_color, vec3(1.0), 0.7);
  vec3 body = mix(liquid_color * (0.85 + 0.75 * height), pale, 0.75 * speed);
  return mix(body, pale, shallow * (0.4 + 0.35 * lit));
}

bool lies_in(vec4 area) {
  return all(greaterThanEqual(place, area.xy)) && all(lessThanEqual(place, area.zw));
}

void main() {
  float in_domain = float(lies_in(domain));
#ifdef CONTOURS
  vec2 on_domain = exact_fetch(stream, domain_texels, place * to_domain_texel.xy + to_domain_texel.zw);
  float line = in_domain * contour(on_domain.r * to_contour.x + to_contour.y);
#endif
#ifdef ISOTHERMS
  // Eight in the colour range, which is a sixth of the palette.
  vec2 warmth = exact_fetch(field, texels, place * to_texel.xy + to_texel.zw);
  float isotherm = step(0.5, warmth.y) * contour(48.0 * to_palette.x * warmth.x / max(warmth.y, 1e-6));
#endif
#ifdef SURFACE
  vec2 to_surface = exact_fetch(surface, domain_texels, place * to_domain_texel.xy + to_domain_texel.zw);
  float depth = to_liquid.x * to_surface.x / max(to_surface.y, 1e-6);
  vec2 inwards = vec2(dFdx(depth), dFdy(depth));
  float pixels_in = depth / max(length(inwards), 1e-6);
  float wet = clamp(0.5 + pixels_in, 0.0, 1.0);
  // A body's own cells have no surface.
  float shore = step(0.02, to_surface.y) * step(abs(depth), 3.0) *
                clamp(0.5 + 0.6 * float(textureSize(bodies, 0).x) / grain.x - abs(pixels_in), 0.0, 1.0);
#endif
  if (!lies_in(fluid_area)) {
    color = vec4(paper, 1.0);
    return;
  }
#ifdef FETCH_FIELD
  vec2 weighted = FETCH_FIELD(field, texels, to_texel).rg;
  float stops = float(textureSize(palette, 0).x);
  vec3 fluid = texture(palette, vec2((position_of(weighted) * (stops - 1.0) + 0.5) / stops, 0.5)).rgb;
#else
  vec2 weighted = vec2(0.0);
  vec3 fluid = background;
#endif
#ifdef LIQUID
  fluid = mix(fluid, liquid_at(depth, -inwards / max(length(inwards), 1e-6)), wet);
#elif defined(SURFACE)
  fluid = mix(fluid, liquid_color, 0.16 * wet);
#endif
#ifdef ISOTHERMS
  fluid = mix(fluid, against(fluid), 0.35 * isotherm);
#endif
#ifdef RELIEF
  float shade = relief * slope(place * to_texel.xy + to_texel.zw);
  fluid = mix(fluid, vec3(step(0.0, shade)), 0.9 * abs(shade));
#endif
#ifdef TEXTURE
  float streak = texture(streaks, place).r;
  float light = step(1.8, background.r + background.g + background.b); // There the streaks are dark.
  fluid = mix(fluid, 1.0 - fluid, light);
  fluid = fluid * (0.45 + 0.8 * streak) + 0.3 * streak * streak;
  fluid = mix(fluid, 1.0 - fluid, light);
#endif
#ifdef FETCH_SMOKE
  vec4 dye = in_domain * FETCH_SMOKE(smoke, smoke_texels, to_smoke_texel);
  fluid = mix(fluid, color_of_smoke(dye), mix(dye.a, smoothstep(0.0, 0.8, dye.a), 0.7));
#endif
#ifdef CROWD
  vec4 sums = texelFetch(crowd, ivec2(place * vec2(textureSize(bodies, 0))), 0);
  vec3 hues = mix(sums.rgb / max(sums.a, 1e-9), vec3(1.0), mark_color.a);
  fluid = mix(hues * mark_color.rgb, fluid, exp(-sums.a * crowd_weight.x));
#endif
#ifdef CONTOURS
  fluid = mix(fluid, against(fluid), 0.6 * line);
#endif
#ifdef SURFACE
  fluid = mix(fluid, mix(liquid_color, against(background), 0.85), 0.9 * shore);
#endif
  if (isnan(weighted.x) || isinf(weighted.x)) {
    fluid = kNotFinite;
  }
  float rim = smoothstep(0.6, 1.0, near_body()); // The veil of a porous body has none.
  fluid = mix(fluid, rim_color, 0.9 * in_domain * rim);
  color = vec4(mix(fluid, body_color, in_domain * texture(bodies, place).r), 1.0);
}
