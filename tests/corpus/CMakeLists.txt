# Made of the library's objects, since a shared library hides its insides. scripts/corpus.sh builds it.
add_executable(corpus_front_end EXCLUDE_FROM_ALL front_end.c $<TARGET_OBJECTS:clcuda>)
clcuda_set_flags(corpus_front_end)
target_include_directories(corpus_front_end PRIVATE $<TARGET_PROPERTY:clcuda,INCLUDE_DIRECTORIES>)
target_link_libraries(corpus_front_end PRIVATE $<TARGET_PROPERTY:clcuda,LINK_LIBRARIES>)
target_link_options(corpus_front_end PRIVATE $<TARGET_PROPERTY:clcuda,INTERFACE_LINK_OPTIONS>)
get_target_property(inlines_across_files clcuda INTERPROCEDURAL_OPTIMIZATION_RELEASE)
set_target_properties(corpus_front_end PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ${inlines_across_files})
