# Stops the build, naming what is missing and how to get it, unless `variable` was found.
function(fo_require variable what debian_package)
  if(NOT ${variable})
    message(FATAL_ERROR
      "Building Flashover needs ${what}, which was not found.\n"
      "On Debian or Ubuntu it is in ${debian_package}, and this gets all that the build needs:\n"
      "  sudo apt-get install build-essential maven libzstd-dev liblz4-dev zlib1g-dev libyajl-dev\n"
      "On any Linux, without root, run scripts/install in a clone.")
  endif()
endfunction()

# Looks for the program that the environment variable names, as CMake is about to.
function(fo_require_compiler variable default)
  string(REGEX MATCH "[^ ]+" program "$ENV{${variable}} ${default}")
  find_program(FO_${variable} ${program} NO_CMAKE_SYSTEM_PATH)
  fo_require(FO_${variable} "the compiler ${program}" build-essential)
endfunction()
