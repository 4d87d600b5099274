#version 330 core
// How much of the pixel the capsule covers or, for an eraser, leaves.
in vec2 local;
flat in vec2 extent;
uniform bool erase;
out vec4 color;

void main() {
  float outside = length(vec2(local.x - clamp(local.x, 0.0, extent.x), local.y)) - extent.y;
  float covered = clamp(0.5 - outside, 0.0, 1.0);
  color = vec4(erase ? 1.0 - covered : covered);
}
