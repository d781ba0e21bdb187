# The suites of <weft/weft.hpp>, in the oldest C++ that it takes.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
weft_add_test(test_cpp ${sources})
set_target_properties(test_cpp PROPERTIES CXX_STANDARD 17)
