# The stand-ins for libcuda.so.1 and libnvrtc.so.13; see README.md.

set(command ${CMAKE_CXX_COMPILER} -std=c++17 -D__CUDACC_RTC__ -w -Og -g1 -pipe -fPIC
  -include ${CMAKE_CURRENT_SOURCE_DIR}/prelude.hpp -nostdinc -nodefaultlibs -fvisibility=hidden
  -fno-exceptions -fno-strict-aliasing -ffp-contract=off ${FO_SANITIZER_FLAGS})
if(FO_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND command -fsanitize-sections=emu_shared --param=asan-use-after-return=0)
endif()
list(JOIN command "\",\"" command)

add_library(emulated_nvrtc SHARED nvrtc.c)
target_compile_definitions(emulated_nvrtc PRIVATE "EMU_COMMAND=\"${command}\"")
target_link_libraries(emulated_nvrtc PRIVATE dl pthread)
set_target_properties(emulated_nvrtc PROPERTIES OUTPUT_NAME nvrtc SOVERSION 13)

add_library(emulated_cuda SHARED device.c grid.c memory.c sharing.c stream.c)
target_link_libraries(emulated_cuda PRIVATE dl pthread)
set_target_properties(emulated_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
# The scheduler moves between stacks, and is most of the emulator's own time.
set_source_files_properties(grid.c PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-O2")

add_custom_target(emulator DEPENDS emulated_cuda emulated_nvrtc)

add_executable(emulator_test emulator_test.c)
target_link_libraries(emulator_test PRIVATE fo_cmocka emulated_cuda emulated_nvrtc)
fo_add_test(emulator_test)
