# flashover.jar: the plugin's classes, which Maven compiles, and the C library. They are joined here
# so that a change to the C alone does not start Maven.

find_program(FO_MAVEN mvn)
fo_require(FO_MAVEN "Maven, to compile the Spark plugin" maven)
cmake_path(REPLACE_FILENAME FO_JAVAC jar OUTPUT_VARIABLE jar_tool)

set(jvm ${PROJECT_BINARY_DIR}/jvm)
file(GLOB_RECURSE jvm_sources CONFIGURE_DEPENDS jvm/src/main/*)
add_custom_command(OUTPUT ${jvm}/compiled
  COMMAND ${FO_MAVEN} --batch-mode --quiet -Dflashover.target=${jvm} process-resources
  COMMAND ${CMAKE_COMMAND} -E touch ${jvm}/compiled
  DEPENDS jvm/pom.xml ${jvm_sources}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/jvm
  COMMENT "Compiling the Spark plugin"
  VERBATIM)

# Python cannot cache what it imports from a jar. Another version ignores this bytecode, and so the
# build goes on without it.
find_program(FO_PYTHON NAMES ${Python_EXECUTABLE} python3)
set(added ${jvm}/added)
set(native ${added}/dev/flashover/linux-${CMAKE_SYSTEM_PROCESSOR})
# The lifter and its worker, under a name that Spark's Python daemon accepts.
set(worker ${added}/python/pyspark_flashover)
file(GLOB_RECURSE lifter_sources CONFIGURE_DEPENDS
  python/flashover/lift/*.py python/flashover/worker*.py)
add_custom_command(OUTPUT flashover.jar
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${worker}
  COMMAND ${CMAKE_COMMAND} -E copy_directory python/flashover/lift ${worker}/lift
  COMMAND find ${worker} -name __pycache__ -prune -exec rm -r {} +
  COMMAND ${CMAKE_COMMAND} -E copy python/flashover/worker.py ${worker}
  COMMAND ${CMAKE_COMMAND} -E copy python/flashover/worker_site.py ${added}/python/sitecustomize.py
  COMMAND ${CMAKE_COMMAND} -E touch ${worker}/__init__.py
  COMMAND ${FO_PYTHON} -m compileall -q -b -s ${added}/python --invalidation-mode unchecked-hash
    ${worker} || true
  COMMAND ${CMAKE_COMMAND} -E make_directory ${native} ${added}/META-INF
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:flashover> ${native}
  COMMAND ${CMAKE_COMMAND} -E copy LICENSE NOTICE ${added}/META-INF
  COMMAND ${jar_tool} --create --file ${PROJECT_BINARY_DIR}/flashover.jar
    -C ${jvm}/classes . -C ${added} .
  DEPENDS flashover ${jvm}/compiled ${lifter_sources} LICENSE NOTICE
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  VERBATIM)
add_custom_target(jar ALL DEPENDS flashover.jar)

install(FILES ${PROJECT_BINARY_DIR}/flashover.jar DESTINATION flashover)
