cmake_minimum_required(VERSION 3.25)
project(Drag LANGUAGES CXX)

find_package(Eddyline REQUIRED)
add_executable(drag drag.cpp)
target_link_libraries(drag PRIVATE Eddyline::sim)
