#version 330 core
in float across;
in vec4 tint;
uniform vec4 style;
out vec4 color;

void main() { color = vec4(tint.rgb, tint.a * clamp(0.5 * style.x + 0.5 - abs(across), 0.0, 1.0)); }
