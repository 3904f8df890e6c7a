# write_samples is a program of its own, which shares the site and the driver with the tests.
add_library(weft_samples STATIC formats/sample.cpp formats/site.cpp)
target_link_libraries(weft_samples PUBLIC weft_test_support Boost::json)

add_executable(write_samples formats/write_samples.cpp)
target_link_libraries(write_samples PRIVATE weft_samples)

set_property(TARGET formats_tests PROPERTY SOURCES ${tests})
target_link_libraries(formats_tests PRIVATE weft_samples)
