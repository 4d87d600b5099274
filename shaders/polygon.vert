#version 330 core
// A polygon's corners are the first ends of the capsules that run along its sides.
layout(location = 0) in vec4 ends;
uniform vec2 viewport;

void main() { gl_Position = vec4(ends.xy / viewport * 2.0 - 1.0, 0.0, 1.0); }
