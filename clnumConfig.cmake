# find_package(clnum) gives the target clnum::clnum, and the Fortran module's source in clnum_FORTRAN_MODULE.
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
find_path(clnum_INCLUDE_DIR clnum.h
    HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../include" "${CMAKE_CURRENT_LIST_DIR}/../../../../include")
set(clnum_FORTRAN_MODULE "${clnum_INCLUDE_DIR}/clnum.f90")
if(NOT TARGET clnum::clnum)
    add_library(clnum::clnum SHARED IMPORTED)
    set_target_properties(clnum::clnum PROPERTIES
        IMPORTED_LOCATION "${CMAKE_CURRENT_LIST_DIR}/../../libclnum.so"
        INTERFACE_INCLUDE_DIRECTORIES "${clnum_INCLUDE_DIR}"
        INTERFACE_LINK_LIBRARIES OpenCL::OpenCL)
endif()
