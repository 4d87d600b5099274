#version 330 core
// The coverage of all that a shape does not cover.
in vec2 place;
uniform sampler2D shape;
out vec4 color;

void main() { color = vec4(1.0 - texture(shape, place).r); }
