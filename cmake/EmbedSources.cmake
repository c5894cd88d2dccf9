# Writes the table that device/sources.h declares. The assembler reads each file itself, so the
# table is rewritten only when a file comes or goes, and recompiled when one changes.
function(fo_embed_sources root output)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${root}/runtime/*.h ${root}/*_kernels.h ${root}/*.txt)
  list(REMOVE_DUPLICATES files)
  foreach(path IN LISTS files)
    file(RELATIVE_PATH name ${root} ${path})
    string(MAKE_C_IDENTIFIER "embedded_${name}" symbol)
    string(APPEND texts "EMBED(${symbol}, \"${path}\");\n")
    string(APPEND rows "    {\"${name}\", ${symbol}},\n")
  endforeach()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/source_files.c.in ${output} @ONLY)
  set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${files}")
endfunction()
