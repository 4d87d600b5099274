#version 330 core
// One quad for each piece of a line. A vertex is a place in cells, an opacity and a hue.
layout(location = 0) in vec4 from;
layout(location = 1) in vec4 to;
uniform vec4 to_pixel; // scale and offset
uniform vec2 viewport;
uniform vec4 style;    // width, opacity, brightness, and 1 for capped ends
out float across;      // pixels from the middle of the line
out vec4 tint;

void main() {
  vec2 a = from.xy * to_pixel.xy + to_pixel.zw, b = to.xy * to_pixel.xy + to_pixel.zw;
  vec2 along = a != b ? normalize(b - a) : vec2(0.0);
  bool last = (gl_VertexID & 1) == 1;
  across = (gl_VertexID < 2 ? -0.5 : 0.5) * (style.x + 1.0);
  vec2 pixel = (last ? b : a) + along * style.w * style.x * (last ? 0.5 : -0.5) + across * vec2(-along.y, along.x);
  tint = vec4(color_of_hue(from.w) * style.z, (last ? to.z : from.z) * style.y);
  gl_Position = min(from.z, to.z) < 0.0 ? vec4(2.0, 2.0, 2.0, 1.0) : vec4(pixel / viewport * 2.0 - 1.0, 0.0, 1.0);
}
