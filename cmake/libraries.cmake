# The libraries: weft::static, weft::shared, weft::weft (whichever BUILD_SHARED_LIBS picks) and the add-ons.

file(GLOB_RECURSE WEFT_SOURCES CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.c)
file(GLOB WEFT_JSON_SOURCES CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/addons/json/*.c)
file(GLOB WEFT_RECORDING_SOURCES CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/addons/recording/*.c)

# Adds the target weft_<name>, also known as weft::<name>, which builds the file lib<file>.
function(weft_add_library name file kind)
    set(target weft_${name})
    add_library(${target} ${kind} ${ARGN})
    add_library(weft::${name} ALIAS ${target})
    # Binary compatibility holds within a minor version, so the minor version is part of the soname.
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${name} OUTPUT_NAME ${file}
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
        C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    # A project that has only enabled C++ cannot be asked for a feature of C.
    target_compile_features(${target} PUBLIC $<$<BOOL:$<C_COMPILER_ID>>:c_std_11>)
    target_compile_definitions(${target} PRIVATE WEFT_BUILDING)
    weft_library_flags(${target})
    if(UNIX)
        target_link_libraries(${target} PRIVATE m)
    endif()
    if(WEFT_COVERAGE)
        # Jobs run on threads, which would lose counts.
        target_compile_options(${target} PRIVATE --coverage -fprofile-update=atomic)
        target_link_options(${target} PUBLIC --coverage)
    endif()
    weft_warnings(${target})
endfunction()

function(weft_add_core name kind)
    weft_add_library(${name} weft ${kind} ${WEFT_SOURCES})
    # Add-ons stand on the public API alone, so only the core sees src/.
    target_include_directories(weft_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_include_directories(weft_${name} SYSTEM PRIVATE ${WEFT_XXHASH_DIR})
    if(WEFT_THREADS)
        target_link_libraries(weft_${name} PRIVATE Threads::Threads)
    else()
        target_compile_definitions(weft_${name} PUBLIC WEFT_NO_THREADS)
    endif()
    if(NOT WEFT_FILES)
        target_compile_definitions(weft_${name} PUBLIC WEFT_NO_FILES)
    endif()
    # An embedding project compiles only the kind that it links.
    if(NOT WEFT_INSTALL)
        set_target_properties(weft_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endfunction()

weft_add_core(static STATIC)
if(MSVC)
    # weft.lib is the DLL's import library.
    set_target_properties(weft_static PROPERTIES OUTPUT_NAME weft_static)
endif()

get_property(shared_supported GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(shared_supported)
    weft_add_core(shared SHARED)
    target_compile_definitions(weft_shared PUBLIC WEFT_SHARED)
    # clang-tidy would otherwise go through every source twice.
    set_target_properties(weft_shared PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    if(NOT BUILD_SHARED_LIBS)
        set_target_properties(weft_shared PROPERTIES WEFT_UNSANITIZED ON)
    endif()
endif()

if(BUILD_SHARED_LIBS AND shared_supported)
    set(default_kind shared)
else()
    set(default_kind static)
endif()
add_library(weft_weft INTERFACE)
add_library(weft::weft ALIAS weft_weft)
set_target_properties(weft_weft PROPERTIES EXPORT_NAME weft)
target_link_libraries(weft_weft INTERFACE weft_${default_kind})

string(TOUPPER ${default_kind} kind)
if(WEFT_JSON)
    weft_add_library(json weft_json ${kind} ${WEFT_JSON_SOURCES})
    target_link_libraries(weft_json PUBLIC weft_weft PRIVATE weft::yajl)
endif()

function(weft_link_recording target)
    target_link_libraries(${target} PRIVATE weft::zstd)
    if(WEFT_THREADS)
        target_link_libraries(${target} PRIVATE Threads::Threads)
    endif()
endfunction()

if(WEFT_RECORDING)
    weft_add_library(recording weft_recording ${kind} ${WEFT_RECORDING_SOURCES})
    target_link_libraries(weft_recording PUBLIC weft_weft)
    weft_link_recording(weft_recording)
endif()
