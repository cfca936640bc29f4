# Builds frequency.c against an installed tetwave: cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(frequency LANGUAGES C)

find_package(tetwave 0.1 REQUIRED)
add_executable(frequency frequency.c)
target_link_libraries(frequency PRIVATE tetwave::tetwave)
