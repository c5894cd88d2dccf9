# A cmocka program for each tests/c/*_test.c, and a fuzzer for each tests/fuzz/*_fuzz.c.

find_path(FO_CMOCKA_INCLUDE cmocka.h)
find_library(FO_CMOCKA cmocka)
fo_require(FO_CMOCKA "cmocka, for its tests" libcmocka-dev)

file(GLOB test_programs CONFIGURE_DEPENDS tests/c/*_test.c)
file(GLOB test_support CONFIGURE_DEPENDS tests/c/*.c)
list(FILTER test_support EXCLUDE REGEX "_test\\.c$")

add_library(fo_test_support STATIC ${test_support} ${PROJECT_BINARY_DIR}/source_files.c)
target_include_directories(fo_test_support PUBLIC tests/c)
target_include_directories(fo_test_support SYSTEM PUBLIC ${FO_CMOCKA_INCLUDE})
target_link_libraries(fo_test_support PUBLIC fo_core ${FO_CMOCKA})

function(fo_add_program source)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fo_test_support)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  set(name ${name} PARENT_SCOPE)
endfunction()

if(FO_FUZZ)
  file(GLOB fuzzers CONFIGURE_DEPENDS tests/fuzz/*_fuzz.c)
  foreach(source IN LISTS fuzzers)
    fo_add_program(${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()

if(FO_TESTS)
  enable_testing()
  foreach(source IN LISTS test_programs)
    fo_add_program(${source})
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endforeach()
endif()
