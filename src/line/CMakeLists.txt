find_path(STB_INCLUDE_DIR stb/stb_image.h REQUIRED)

tw_add_part(line SOURCES draw.c image.c line.c potential.c section.c stb_image.c USES relax)
target_include_directories(tw_line SYSTEM PRIVATE ${STB_INCLUDE_DIR})
