# The checks of <weft/weft.hpp>.

set(CMAKE_CXX_STANDARD 17)
set(whole_api ../cpp_builds/whole_api.cpp)

function(add_portable_cpp_test name)
    add_portable_program(portable_${name} ${ARGN} $<$<BOOL:${MSVC}>:clang-cl/runtime.cpp>)
    add_test(NAME portable_${name} COMMAND portable_${name})
endfunction()

add_portable_cpp_test(cpp_scene cpp_scene.cpp)
add_portable_cpp_test(twins twins.cpp twins_in_c.c)

# tests/cpp_builds has the host's compilers. These two would have warnings of their own.
if(MSVC OR CMAKE_SIZEOF_VOID_P EQUAL 4)
    add_portable_cpp_test(whole_api ${whole_api})
endif()
if(MSVC)
    target_compile_options(portable_whole_api PRIVATE -Wconversion -Wshadow -Wold-style-cast)
    foreach(standard 17 20 latest)
        add_library(whole_api_${standard} OBJECT ${whole_api} ../cpp_builds/c_macros.cpp)
        target_link_libraries(whole_api_${standard} PRIVATE weft::weft)
        weft_warnings(whole_api_${standard})
        set_property(TARGET whole_api_${standard} PROPERTY CXX_STANDARD)
        target_compile_options(whole_api_${standard} PRIVATE
            /std:c++${standard} /EHsc /GR /Od -Wconversion -Wshadow -Wold-style-cast)
    endforeach()
endif()
