#version 330 core
in vec2 place;
out vec4 color;

uniform sampler2D velocity;
uniform vec4 to_texel;     // scale and offset from `place` to its texels
uniform vec2 texels;       // the part of it that is in use
uniform float still_speed; // in its units. Slower fluid has no streaks
uniform sampler2D noise;
uniform vec2 origin;       // the `place` that the noise is fixed to
uniform vec2 grain;        // the viewport, in grains of the noise

vec2 heading_of(vec2 flow) {
  return flow * inversesqrt(max(dot(flow, flow), 1e-24));
}

// Line integral convolution (Cabral and Leedom, 1993): noise, averaged along the streamline.
// Each read of the flow serves two strides, and lies between them.
void main() {
  const int kSteps = 10;
  const float kStride = 1.8, kSpot = 1.6; // grains
  vec2 per_grain = to_texel.xy / grain, aspect = per_grain.yx / per_grain.x;
  vec2 texel = 1.0 / vec2(textureSize(velocity, 0)), spot = 1.0 / (kSpot * vec2(textureSize(noise, 0)));
  vec2 lowest = 0.5 * texel, highest = (texels - 0.5) * texel;
  vec2 in_flow = (place * to_texel.xy + to_texel.zw + 0.5) * texel, flow_stride = kStride * per_grain * texel;
  vec2 in_noise = (place - origin) * grain * spot, noise_stride = kStride * spot;
  vec2 own = texture(velocity, clamp(in_flow, lowest, highest)).xy;
  float sum = 0.0;
  for (float way = -1.0; way < 2.0; way += 2.0) {
    vec2 heading = way * heading_of(own * aspect), walked = -0.5 * heading;
    for (int k = 0; k < kSteps; ++k) {
      if (k > 0 && k % 2 == 0) {
        vec2 ahead = clamp(in_flow + (walked + heading) * flow_stride, lowest, highest);
        heading = way * heading_of(textureLod(velocity, ahead, 0.0).xy * aspect);
      }
      walked += heading;
      sum += (textureLod(noise, in_noise + walked * noise_stride, 0.0).r - 0.5) * (1.0 - float(k * k) / float(kSteps * kSteps));
    }
  }
  float moving = smoothstep(still_speed, 20.0 * still_speed, length(own));
  color = vec4(0.5 + 0.27 * moving * sum);
}
