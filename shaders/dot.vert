#version 330 core
// The same vertices and uniforms as line.vert.
layout(location = 0) in vec4 vertex;
uniform vec4 to_pixel;
uniform vec2 viewport;
uniform vec4 style;
flat out vec4 tint;

void main() {
  vec2 center = vertex.xy * to_pixel.xy + to_pixel.zw;
  tint = vec4(color_of_hue(vertex.w) * style.z, vertex.z * style.y);
  gl_PointSize = style.x + 1.0;
  gl_Position = vertex.z < 0.0 ? vec4(2.0, 2.0, 2.0, 1.0) : vec4(center / viewport * 2.0 - 1.0, 0.0, 1.0);
}
