# cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/springs
cmake_minimum_required(VERSION 3.16)
project(springs LANGUAGES CXX)

find_package(Coppice 0.1 REQUIRED)

add_executable(springs springs.cpp)
target_compile_features(springs PRIVATE cxx_std_17)
target_link_libraries(springs PRIVATE Coppice::coppice)
