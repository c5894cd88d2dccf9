cmake_minimum_required(VERSION 3.21)

include(cmake/Require.cmake)
project(flashover LANGUAGES NONE)
fo_require_compiler(CC cc)
enable_language(C)

option(FO_JAR "Build the jar, with the library inside" OFF)
option(FO_TESTS "Build the C tests and the emulated GPU" OFF)
option(FO_SANITIZE "Build with ASan and UBSan" OFF)
option(FO_FUZZ "Build the fuzzers; needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT FO_SANITIZE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O3 -DNDEBUG")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wno-unused-parameter -ffp-contract=off)
if(FO_SANITIZE)
  set(FO_SANITIZER_FLAGS -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_options(${FO_SANITIZER_FLAGS} -O1 -g -fno-omit-frame-pointer)
  add_link_options(${FO_SANITIZER_FLAGS})
endif()
if(FO_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(cmake/Dependencies.cmake)
include(cmake/EmbedSources.cmake)
include(cmake/OldGlibc.cmake)

set(FO_SRC ${PROJECT_SOURCE_DIR}/src)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ${FO_SRC}/*.c)
fo_embed_sources(${FO_SRC} ${PROJECT_BINARY_DIR}/source_files.c)

add_library(fo_core STATIC ${core_sources} ${PROJECT_BINARY_DIR}/source_files.c)
target_include_directories(fo_core PUBLIC ${FO_SRC})
target_compile_definitions(fo_core PUBLIC FO_LIBRARY)
# A kernel names its own file by __FILE__, which must match the table of embedded sources.
target_compile_options(fo_core PUBLIC -fmacro-prefix-map=${FO_SRC}/=)
target_link_libraries(fo_core PUBLIC fo_codecs m pthread dl PRIVATE fo_jni)

# The JVM has its own copies of the codecs, so ours are linked in and never exported.
add_library(flashover SHARED $<TARGET_OBJECTS:fo_core>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT FO_SANITIZE)
  fo_keep_to_old_glibc(flashover)
endif()
target_link_libraries(flashover PRIVATE fo_core)
target_link_options(flashover PRIVATE -static-libgcc
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map LINKER:--gc-sections
  LINKER:-z,nodelete # our threads outlive the class loader that loaded us
  $<$<NOT:$<BOOL:${FO_SANITIZE}>>:LINKER:-z,defs>)
set_target_properties(flashover PROPERTIES LINK_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/exports.map)

if(FO_JAR)
  include(cmake/Jar.cmake)
endif()
if(FO_TESTS OR FO_FUZZ)
  include(cmake/Tests.cmake)
endif()
