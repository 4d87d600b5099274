#version 330 core
flat in vec4 tint;
uniform vec4 style;
out vec4 color;

void main() {
  float from_center = length(gl_PointCoord - 0.5) * (style.x + 1.0);
  color = vec4(tint.rgb, tint.a * clamp(0.5 * style.x + 0.5 - from_center, 0.0, 1.0));
}
