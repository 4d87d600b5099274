#version 330 core
// One quad round each capsule. Everything is in pixels.
layout(location = 0) in vec4 ends;
layout(location = 1) in float radius;
uniform vec2 viewport;
out vec2 local;       // along and across the capsule, from its first end
flat out vec2 extent; // its length and radius

void main() {
  vec2 axis = ends.zw - ends.xy;
  extent = vec2(length(axis), radius);
  vec2 along = extent.x > 0.0 ? axis / extent.x : vec2(1.0, 0.0);
  float reach = radius + 1.0;
  local = vec2((gl_VertexID & 1) == 0 ? -reach : extent.x + reach, gl_VertexID < 2 ? -reach : reach);
  vec2 pixel = ends.xy + local.x * along + local.y * vec2(-along.y, along.x);
  gl_Position = vec4(pixel / viewport * 2.0 - 1.0, 0.0, 1.0);
}
