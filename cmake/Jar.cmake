# A jar for each line of Spark: the plugin's classes, which Maven compiles, the C library and the
# Python lifter. They are joined here so that a change to the C alone does not start Maven.

find_program(FO_MAVEN mvn)
fo_require(FO_MAVEN "Maven, to compile the Spark plugin" maven)
cmake_path(REPLACE_FILENAME FO_JAVAC jar OUTPUT_VARIABLE jar_tool)
set_property(GLOBAL APPEND PROPERTY JOB_POOLS maven=1) # two would damage each other's downloads

# Python cannot cache what it imports from a jar. Another version ignores this bytecode, and so the
# build goes on without it.
find_program(FO_PYTHON NAMES ${Python_EXECUTABLE} python3)
set(added ${PROJECT_BINARY_DIR}/jvm/added)
set(native ${added}/dev/flashover/linux-${CMAKE_SYSTEM_PROCESSOR})
# What the plugin runs in Python, under a name that no installed Flashover hides.
set(worker ${added}/python/flashover_jar)
set(top_modules worker.py columnar.py pipes.py fingerprint.py library.py installation.py)
set(ml_modules batch.py shared.py)
list(TRANSFORM top_modules PREPEND python/flashover/)
list(TRANSFORM ml_modules PREPEND python/flashover/ml/)
file(GLOB_RECURSE lifter_sources CONFIGURE_DEPENDS python/flashover/lift/*.py)
add_custom_command(OUTPUT ${added}.done
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${added}/python
  COMMAND ${CMAKE_COMMAND} -E copy_directory python/flashover/lift ${worker}/lift
  COMMAND find ${worker} -name __pycache__ -prune -exec rm -r {} +
  COMMAND ${CMAKE_COMMAND} -E make_directory ${worker}/ml
  COMMAND ${CMAKE_COMMAND} -E copy ${top_modules} ${worker}
  COMMAND ${CMAKE_COMMAND} -E copy ${ml_modules} ${worker}/ml
  COMMAND ${CMAKE_COMMAND} -E touch ${worker}/__init__.py ${worker}/ml/__init__.py
  COMMAND ${FO_PYTHON} -m compileall -q -b -s ${added}/python --invalidation-mode unchecked-hash
    ${worker} || true
  COMMAND ${CMAKE_COMMAND} -E make_directory ${native} ${added}/META-INF
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:flashover> ${native}
  COMMAND ${CMAKE_COMMAND} -E copy LICENSE NOTICE ${added}/META-INF
  COMMAND ${CMAKE_COMMAND} -E touch ${added}.done
  DEPENDS flashover ${lifter_sources} ${top_modules} ${ml_modules} LICENSE NOTICE
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  VERBATIM)
add_custom_target(jar_contents DEPENDS ${added}.done)

file(GLOB_RECURSE common_sources CONFIGURE_DEPENDS jvm/src/main/scala/* jvm/src/main/resources/*)
file(GLOB line_sources CONFIGURE_DEPENDS jvm/src/main/lines/*.scala)

# Of jvm/src/main/lines, the files whose names end in `line` or in a range that holds it.
function(fo_sources_of_line line result)
  foreach(path IN LISTS line_sources)
    string(REGEX MATCH "_([0-9.-]+)\\.scala$" range ${path})
    string(REPLACE - ";" range ${CMAKE_MATCH_1})
    list(GET range 0 first)
    list(GET range -1 last)
    if(line VERSION_GREATER_EQUAL first AND line VERSION_LESS_EQUAL last)
      list(APPEND chosen ${path})
    endif()
  endforeach()
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()

# The target jar-LINE, built against one release of that line.
function(fo_add_jar spark scala java)
  string(REGEX MATCH "^[0-9]+\\.[0-9]+" line ${spark})
  string(REGEX MATCH "^[0-9]+\\.[0-9]+" scala_line ${scala})
  set(folder ${PROJECT_BINARY_DIR}/jvm/${line})
  set(jar ${PROJECT_BINARY_DIR}/flashover-spark${line}.jar)
  fo_sources_of_line(${line} own_sources)
  add_custom_command(OUTPUT ${folder}/compiled
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}/lines
    COMMAND ${CMAKE_COMMAND} -E copy ${own_sources} ${folder}/lines
    COMMAND ${FO_MAVEN} --batch-mode --quiet -Dflashover.target=${folder} -Dspark.version=${spark}
      -Dscala.version=${scala} -Dscala.line=${scala_line} -Dmaven.compiler.release=${java}
      process-resources
    COMMAND ${CMAKE_COMMAND} -E touch ${folder}/compiled
    DEPENDS jvm/pom.xml ${common_sources} ${own_sources}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/jvm
    COMMENT "Compiling the plugin for Spark ${line}"
    JOB_POOL maven
    VERBATIM)
  add_custom_command(OUTPUT ${jar}
    COMMAND ${jar_tool} --create --file ${jar} -C ${folder}/classes . -C ${added} .
    DEPENDS jar_contents ${added}.done ${folder}/compiled
    VERBATIM)
  add_custom_target(jar-${line} ALL DEPENDS ${jar})
  install(FILES ${jar} DESTINATION flashover/jars)
endfunction()

#          Spark  Scala   Java
fo_add_jar(3.4.4  2.12.17 8)
fo_add_jar(3.5.10 2.12.18 8)
fo_add_jar(4.0.5  2.13.16 17)
fo_add_jar(4.1.2  2.13.17 17)
fo_add_jar(4.2.1  2.13.18 17)
fo_add_jar(4.3.0  2.13.18 17)
