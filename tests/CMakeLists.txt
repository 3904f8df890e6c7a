# Each directory here becomes one test program, NAME_tests. Those named after a room link that room alone;
# the others run the weft binary as a user would.

find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(fuzz)
add_compile_options(-O0)  # Test code spends its time in the compiler, not in running.
if(WEFT_SANITIZE MATCHES undefined)
  # These checks of every pointer take a third of the tests' compile time. The product's own code keeps them.
  add_compile_options(-fno-sanitize=alignment,null,pointer-overflow,vptr)
endif()
add_subdirectory(support)

file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(suite ${entries})
  file(GLOB_RECURSE tests CONFIGURE_DEPENDS ${suite}/*_test.cpp)
  if(NOT tests)
    continue()
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${suite}/*.cpp)
  add_executable(${suite}_tests ${sources})
  target_link_libraries(${suite}_tests PRIVATE weft_test_support Boost::json GTest::gtest_main)
  if(TARGET weft_${suite})
    target_link_libraries(${suite}_tests PRIVATE weft_${suite})
  elseif(TARGET weft)
    add_dependencies(${suite}_tests weft)
  endif()
  include(${suite}/suite.cmake OPTIONAL)  # What else this suite links or needs.
  gtest_discover_tests(${suite}_tests TEST_PREFIX ${suite}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endforeach()
