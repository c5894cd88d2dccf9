# A cmocka program for each tests/c/*_test.c, and a fuzzer for each tests/fuzz/*_fuzz.c.

option(FO_REAL_GPU "Run the C tests on a card instead of the emulator" OFF)

fo_require_compiler(CXX c++) # the emulator compiles kernels as C++
enable_language(CXX)

# The tests compress with libsnappy, and check our decompressors against it.
find_path(FO_SNAPPY_INCLUDE snappy-c.h)
find_library(FO_SNAPPY snappy)
fo_require(FO_SNAPPY "libsnappy, for its tests" libsnappy-dev)

find_library(FO_UCP NAMES libucp.so.0)
fo_require(FO_UCP "UCX, for its tests" libucx0)

find_path(FO_CMOCKA_INCLUDE cmocka.h)
find_library(FO_CMOCKA cmocka)
fo_require(FO_CMOCKA "cmocka, for its tests" libcmocka-dev)
add_library(fo_cmocka INTERFACE)
target_include_directories(fo_cmocka SYSTEM INTERFACE ${FO_CMOCKA_INCLUDE})
target_link_libraries(fo_cmocka INTERFACE ${FO_CMOCKA})

# NVIDIA's wheel, in the Python environment that is first on the PATH.
find_program(FO_PYTHON python3)
cmake_path(GET FO_PYTHON PARENT_PATH python_bin)
file(GLOB wheel_folders ${python_bin}/../lib/python3*/site-packages/nvidia/cu13/lib)
find_file(FO_NVRTC libnvrtc.so.13 HINTS ${wheel_folders} /usr/local/cuda/lib64)

if(FO_REAL_GPU)
  cmake_path(GET FO_NVRTC PARENT_PATH nvrtc_folder)
  set(test_environment LD_LIBRARY_PATH=${nvrtc_folder}:$ENV{LD_LIBRARY_PATH}
    ASAN_OPTIONS=protect_shadow_gap=0:detect_leaks=0)
else()
  # GCC's ASan guesses the bounds of a loaded library's thread-local block from its address, and a
  # wrong guess crashes the leak check.
  set(test_environment LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/emulator
    ASAN_OPTIONS=intercept_tls_get_addr=0 UBSAN_OPTIONS=print_stacktrace=1)
  if(FO_NVRTC)
    list(APPEND test_environment FO_EMULATOR_NVRTC=${FO_NVRTC})
  elseif(FO_SANITIZE)
    message(WARNING "NVRTC was not found, so the tests will not compile kernels with it.")
  endif()
endif()

# The tests take turns at the generations of card that NVRTC compiles for.
function(fo_add_test name)
  get_property(earlier DIRECTORY PROPERTY TESTS)
  list(LENGTH earlier count)
  math(EXPR turn "${count} % 4")
  set(capabilities 75 86 89 120)
  list(GET capabilities ${turn} capability)
  list(APPEND test_environment FO_EMULATOR_CAPABILITY=${capability})
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 900)
endfunction()

function(fo_add_program name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fo_test_support)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()

file(GLOB test_support CONFIGURE_DEPENDS tests/c/*.c)
list(FILTER test_support EXCLUDE REGEX "_test\\.c$")
add_library(fo_test_support STATIC ${test_support})
target_include_directories(fo_test_support PUBLIC tests/c)
target_include_directories(fo_test_support SYSTEM PUBLIC ${FO_SNAPPY_INCLUDE})
target_compile_definitions(fo_test_support PUBLIC FO_LIBUCP="${FO_UCP}")
target_link_libraries(fo_test_support PUBLIC fo_core fo_cmocka ${FO_SNAPPY})

if(FO_FUZZ)
  file(GLOB fuzzers CONFIGURE_DEPENDS tests/fuzz/*_fuzz.c)
  foreach(source IN LISTS fuzzers)
    cmake_path(GET source STEM name)
    fo_add_program(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()

if(FO_TESTS)
  enable_testing()
  add_subdirectory(tests/emulator emulator)
  file(GLOB test_programs CONFIGURE_DEPENDS tests/c/*_test.c)
  foreach(source IN LISTS test_programs)
    cmake_path(GET source STEM name)
    fo_add_program(${name} ${source})
    add_dependencies(${name} emulator)
    fo_add_test(${name})
  endforeach()
endif()
