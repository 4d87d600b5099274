#version 330 core
// Two triangles for each piece of a line. A vertex is a place in cells, an opacity and a hue.
uniform samplerBuffer vertices;
uniform vec4 to_pixel; // scale and offset
uniform vec2 viewport;
uniform vec4 style;    // width, opacity, brightness, and 1 for capped ends
out float across;      // pixels from the middle of the line
out vec4 tint;

void main() {
  int piece = gl_VertexID / 6, corner = gl_VertexID % 3 + gl_VertexID % 6 / 3;
  vec4 from = texelFetch(vertices, piece), to = texelFetch(vertices, piece + 1);
  vec2 a = from.xy * to_pixel.xy + to_pixel.zw, b = to.xy * to_pixel.xy + to_pixel.zw;
  vec2 along = a != b ? normalize(b - a) : vec2(0.0);
  bool last = (corner & 1) == 1;
  across = (corner < 2 ? -0.5 : 0.5) * (style.x + 1.0);
  vec2 pixel = (last ? b : a) + along * style.w * style.x * (last ? 0.5 : -0.5) + across * vec2(-along.y, along.x);
  tint = vec4(color_of_hue(from.w) * style.z, (last ? to.z : from.z) * style.y);
  gl_Position = min(from.z, to.z) < 0.0 ? vec4(2.0, 2.0, 2.0, 1.0) : vec4(pixel / viewport * 2.0 - 1.0, 0.0, 1.0);
}
