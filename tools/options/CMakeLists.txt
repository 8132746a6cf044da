add_library(clcuda_options STATIC options.c)
clcuda_set_flags(clcuda_options)
target_include_directories(clcuda_options PUBLIC .)
