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

# An export of its own, so that only those who ask for the component `json` need YAJL.
if(TARGET weft_json)
    install(TARGETS weft_json EXPORT weft-json INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT weft-json NAMESPACE weft:: FILE weft-json-targets.cmake DESTINATION ${package_dir})
    install(FILES ${CMAKE_CURRENT_LIST_DIR}/weft-yajl.cmake DESTINATION ${package_dir})
    # weft-json.pc can only require yajl.pc where there is one.
    if(WEFT_YAJL_PC_FOUND)
        set(pc_yajl_requires ", yajl")
    elseif(WEFT_YAJL_LIBRARY)
        set(pc_yajl_libs " \"${WEFT_YAJL_LIBRARY}\"")
    else()
        set(pc_yajl_libs " -lyajl")
    endif()
    weft_install_pc(weft-json)
endif()
