# Install rules: headers, libraries, the CMake package and the pkg-config files.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/weft TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/weft)

install(TARGETS weft_weft weft_deterministic weft_static EXPORT weft INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(TARGET weft_shared)
    install(TARGETS weft_shared EXPORT weft INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endif()
install(EXPORT weft NAMESPACE weft:: FILE weft-targets.cmake DESTINATION ${package_dir})

configure_file(${CMAKE_CURRENT_LIST_DIR}/weft-config.cmake.in weft-config.cmake @ONLY)
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/weft-config.cmake ${PROJECT_BINARY_DIR}/weft-config-version.cmake
    DESTINATION ${package_dir})

# The .pc files find the prefix from their own place, so `cmake --install --prefix` and moving the tree both work.
function(weft_install_pc name)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
        OUTPUT_VARIABLE pc_includedir)
    list(JOIN WEFT_FLOAT_FLAGS " " pc_float_flags)
    get_target_property(definitions weft_static INTERFACE_COMPILE_DEFINITIONS)
    if(definitions)
        list(TRANSFORM definitions PREPEND " -D")
        list(JOIN definitions "" pc_definitions)
    endif()
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name}.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${pkgconfig_dir})
endfunction()
weft_install_pc(weft)

# An add-on has an export of its own, so that only those who ask for its component need what it depends on. Its .pc
# file can require the dependency's only where there is one, and otherwise links the library.
function(weft_install_addon name dependency dependency_pc)
    if(NOT TARGET weft_${name})
        return()
    endif()
    install(TARGETS weft_${name} EXPORT weft-${name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT weft-${name} NAMESPACE weft:: FILE weft-${name}-targets.cmake DESTINATION ${package_dir})
    install(FILES ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/weft-${dependency}.cmake DESTINATION ${package_dir})
    string(TOUPPER WEFT_${dependency} found)
    if(${found}_PC_FOUND)
        set(pc_${dependency}_requires ", ${dependency_pc}")
    elseif(${found}_LIBRARY)
        set(pc_${dependency}_libs " \"${${found}_LIBRARY}\"")
    else()
        set(pc_${dependency}_libs " -l${dependency}")
    endif()
    weft_install_pc(weft-${name})
endfunction()
weft_install_addon(json yajl yajl)
weft_install_addon(recording zstd libzstd)
