# Lets a library that is built on any glibc load on 2.28, as RHEL 8 has it. A newer
# glibc would bind us to its newest version of each function, and expect threads and dlopen in libc.

# Links `target` against a stand-in for a system library, which has these functions at their oldest
# version. A function that is missing here is a link error, or fails test_command.py.
function(fo_link_oldest target name version)
  set(folder ${PROJECT_BINARY_DIR}/old-glibc)
  list(TRANSFORM ARGN REPLACE ".+" "void \\0(void) {}" OUTPUT_VARIABLE functions)
  list(JOIN functions "\n" functions)
  file(CONFIGURE OUTPUT ${folder}/${name}.c CONTENT "${functions}\n")
  file(CONFIGURE OUTPUT ${folder}/versions CONTENT "GLIBC_2.2.5 { global: *; };\n")
  add_library(old_${name} SHARED ${folder}/${name}.c)
  target_compile_options(old_${name} PRIVATE -fno-builtin -w)
  target_link_options(old_${name} PRIVATE -nostdlib LINKER:--version-script=${folder}/versions)
  set_target_properties(old_${name} PROPERTIES OUTPUT_NAME ${name} SOVERSION ${version}
    LIBRARY_OUTPUT_DIRECTORY ${folder} C_VISIBILITY_PRESET default)
  target_link_libraries(${target} PRIVATE old_${name})
endfunction()

# Call it before `target` links anything else.
function(fo_keep_to_old_glibc target)
  fo_link_oldest(${target} pthread 0
    pthread_attr_setstacksize pthread_create pthread_detach pthread_join pthread_once)
  fo_link_oldest(${target} dl 2 dladdr dlclose dlerror dlopen dlsym)
  fo_link_oldest(${target} m 6 ceil exp floor fmod ldexp log log2 pow rint round sqrt trunc)
  set_target_properties(${target} PROPERTIES SKIP_BUILD_RPATH ON)

  target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/old_glibc.c)
  foreach(name fstat fstatat __isoc23_strtol __isoc23_strtoll __isoc23_strtoul)
    target_link_options(${target} PRIVATE LINKER:--wrap=${name})
  endforeach()
endfunction()
