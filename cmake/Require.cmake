# Stops the build, naming what is missing and how to get it, unless `variable` was found.
function(fo_require variable what debian_package)
  if(NOT ${variable})
    message(FATAL_ERROR
      "Building Flashover needs ${what}, which was not found.\n"
      "On Debian or Ubuntu it is in ${debian_package}, and this gets all that the build needs:\n"
      "  sudo apt-get install build-essential maven libzstd-dev liblz4-dev libsnappy-dev zlib1g-dev\n"
      "On any Linux, without root, run scripts/install in a clone.")
  endif()
endfunction()

function(fo_require_compilers)
  if(NOT CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
    find_program(FO_CC NAMES cc gcc clang)
    fo_require(FO_CC "a C compiler" build-essential)
  endif()
  if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
    find_program(FO_CXX NAMES c++ g++ clang++)
    fo_require(FO_CXX "a C++ compiler, to link Snappy" build-essential)
  endif()
endfunction()
