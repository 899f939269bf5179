# For the ROCm that xlate installs. Its libraries need its own C library, which the host's linker does not see.
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,--allow-shlib-undefined)
