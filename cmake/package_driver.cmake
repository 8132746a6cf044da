# Run by CPack on the files of a package, before it packs them. The OpenCL driver is named without a
# folder, and a Debian package puts that name where the loader looks: in /etc, not /usr/etc.
set(prefix "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}")
file(WRITE "${prefix}/etc/OpenCL/vendors/clcuda.icd" "libclcuda_icd.so\n")
if(CPACK_GENERATOR STREQUAL "DEB")
  file(RENAME "${prefix}/etc" "${CPACK_TEMPORARY_DIRECTORY}/etc")
endif()
