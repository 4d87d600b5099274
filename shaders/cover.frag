#version 330 core
// Lays a shape, or all but it, over the mask. A porous one is a veil with a pattern of grains.
in vec2 place;
uniform sampler2D shape;
uniform bool inverted;
uniform vec2 grains; // the solid fraction, or -1 to erase; and the pixels from one grain to the next
out vec4 color;

void main() {
  vec2 spot = gl_FragCoord.xy / vec2(1.0, 0.866) / grains.y;
  vec2 offset = (fract(spot + vec2(0.5 * floor(spot.y), 0.0)) - 0.5) * vec2(1.0, 0.866) * grains.y;
  float radius = grains.y * min(sqrt(0.866 * max(grains.x, 0.0) / 3.14159), 0.43);
  float veil = mix(0.14, 0.8, clamp(radius + 0.5 - length(offset), 0.0, 1.0));
  float covered = texture(shape, place).r;
  color = vec4(vec3(grains.x < 0.0 ? 0.0 : (grains.x < 1.0 ? veil : 1.0)), inverted ? 1.0 - covered : covered);
}
