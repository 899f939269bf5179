// Error codes, with CUDA's numbers. Each has its name after `cuda`, `hip` and `CUDA_`, its name in SYCL ports, and a
// text.
#ifndef XLATE_COMMON_ERROR_CODES_H
#define XLATE_COMMON_ERROR_CODES_H

#define XLATE_DRIVER_ERRORS(X)                                                                                         \
  X(0, Success, Success, SUCCESS, success, "no error")                                                                 \
  X(1, ErrorInvalidValue, ErrorInvalidValue, ERROR_INVALID_VALUE, error_invalid_value, "invalid argument")             \
  X(2, ErrorMemoryAllocation, ErrorOutOfMemory, ERROR_OUT_OF_MEMORY, error_memory_allocation, "out of memory")         \
  X(3, ErrorInitializationError, ErrorNotInitialized, ERROR_NOT_INITIALIZED, error_initialization_error,               \
    "initialization error")                                                                                            \
  X(4, ErrorCudartUnloading, ErrorDeinitialized, ERROR_DEINITIALIZED, error_cudart_unloading, "driver shutting down")  \
  X(5, ErrorProfilerDisabled, ErrorProfilerDisabled, ERROR_PROFILER_DISABLED, error_profiler_disabled,                 \
    "profiler disabled")                                                                                               \
  X(6, ErrorProfilerNotInitialized, ErrorProfilerNotInitialized, ERROR_PROFILER_NOT_INITIALIZED,                       \
    error_profiler_not_initialized, "profiler not initialized")                                                        \
  X(7, ErrorProfilerAlreadyStarted, ErrorProfilerAlreadyStarted, ERROR_PROFILER_ALREADY_STARTED,                       \
    error_profiler_already_started, "profiler already started")                                                        \
  X(8, ErrorProfilerAlreadyStopped, ErrorProfilerAlreadyStopped, ERROR_PROFILER_ALREADY_STOPPED,                       \
    error_profiler_already_stopped, "profiler already stopped")                                                        \
  X(100, ErrorNoDevice, ErrorNoDevice, ERROR_NO_DEVICE, error_no_device, "no device is detected")                      \
  X(101, ErrorInvalidDevice, ErrorInvalidDevice, ERROR_INVALID_DEVICE, error_invalid_device, "invalid device ordinal") \
  X(200, ErrorInvalidKernelImage, ErrorInvalidImage, ERROR_INVALID_IMAGE, error_invalid_kernel_image,                  \
    "invalid kernel image")                                                                                            \
  X(201, ErrorDeviceUninitialized, ErrorInvalidContext, ERROR_INVALID_CONTEXT, error_device_uninitialized,             \
    "device uninitialized")                                                                                            \
  X(205, ErrorMapBufferObjectFailed, ErrorMapFailed, ERROR_MAP_FAILED, error_map_buffer_object_failed,                 \
    "map buffer object failed")                                                                                        \
  X(206, ErrorUnmapBufferObjectFailed, ErrorUnmapFailed, ERROR_UNMAP_FAILED, error_unmap_buffer_object_failed,         \
    "unmap buffer object failed")                                                                                      \
  X(207, ErrorArrayIsMapped, ErrorArrayIsMapped, ERROR_ARRAY_IS_MAPPED, error_array_is_mapped, "array is mapped")      \
  X(208, ErrorAlreadyMapped, ErrorAlreadyMapped, ERROR_ALREADY_MAPPED, error_already_mapped, "already mapped")         \
  X(209, ErrorNoKernelImageForDevice, ErrorNoBinaryForGpu, ERROR_NO_BINARY_FOR_GPU, error_no_kernel_image_for_device,  \
    "no kernel image is available for execution on the device")                                                        \
  X(210, ErrorAlreadyAcquired, ErrorAlreadyAcquired, ERROR_ALREADY_ACQUIRED, error_already_acquired,                   \
    "already acquired")                                                                                                \
  X(211, ErrorNotMapped, ErrorNotMapped, ERROR_NOT_MAPPED, error_not_mapped, "not mapped")                             \
  X(212, ErrorNotMappedAsArray, ErrorNotMappedAsArray, ERROR_NOT_MAPPED_AS_ARRAY, error_not_mapped_as_array,           \
    "not mapped as array")                                                                                             \
  X(213, ErrorNotMappedAsPointer, ErrorNotMappedAsPointer, ERROR_NOT_MAPPED_AS_POINTER, error_not_mapped_as_pointer,   \
    "not mapped as pointer")                                                                                           \
  X(214, ErrorECCUncorrectable, ErrorECCNotCorrectable, ERROR_ECC_UNCORRECTABLE, error_ecc_uncorrectable,              \
    "ecc uncorrectable")                                                                                               \
  X(215, ErrorUnsupportedLimit, ErrorUnsupportedLimit, ERROR_UNSUPPORTED_LIMIT, error_unsupported_limit,               \
    "limit is not supported on this architecture")                                                                     \
  X(216, ErrorDeviceAlreadyInUse, ErrorContextAlreadyInUse, ERROR_CONTEXT_ALREADY_IN_USE, error_device_already_in_use, \
    "device already in use")                                                                                           \
  X(217, ErrorPeerAccessUnsupported, ErrorPeerAccessUnsupported, ERROR_PEER_ACCESS_UNSUPPORTED,                        \
    error_peer_access_unsupported, "peer access is not supported between these two devices")                           \
  X(218, ErrorInvalidPtx, ErrorInvalidKernelFile, ERROR_INVALID_PTX, error_invalid_ptx, "invalid ptx")                 \
  X(219, ErrorInvalidGraphicsContext, ErrorInvalidGraphicsContext, ERROR_INVALID_GRAPHICS_CONTEXT,                     \
    error_invalid_graphics_context, "invalid graphics context")                                                        \
  X(300, ErrorInvalidSource, ErrorInvalidSource, ERROR_INVALID_SOURCE, error_invalid_source, "invalid source")         \
  X(301, ErrorFileNotFound, ErrorFileNotFound, ERROR_FILE_NOT_FOUND, error_file_not_found, "file not found")           \
  X(302, ErrorSharedObjectSymbolNotFound, ErrorSharedObjectSymbolNotFound, ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND,       \
    error_shared_object_symbol_not_found, "shared object symbol not found")                                            \
  X(303, ErrorSharedObjectInitFailed, ErrorSharedObjectInitFailed, ERROR_SHARED_OBJECT_INIT_FAILED,                    \
    error_shared_object_init_failed, "shared object init failed")                                                      \
  X(304, ErrorOperatingSystem, ErrorOperatingSystem, ERROR_OPERATING_SYSTEM, error_operating_system,                   \
    "operating system")                                                                                                \
  X(400, ErrorInvalidResourceHandle, ErrorInvalidHandle, ERROR_INVALID_HANDLE, error_invalid_resource_handle,          \
    "invalid resource handle")                                                                                         \
  X(401, ErrorIllegalState, ErrorIllegalState, ERROR_ILLEGAL_STATE, error_illegal_state,                               \
    "the operation cannot be performed in the present state")                                                          \
  X(500, ErrorSymbolNotFound, ErrorNotFound, ERROR_NOT_FOUND, error_symbol_not_found, "symbol not found")              \
  X(600, ErrorNotReady, ErrorNotReady, ERROR_NOT_READY, error_not_ready, "device not ready")                           \
  X(700, ErrorIllegalAddress, ErrorIllegalAddress, ERROR_ILLEGAL_ADDRESS, error_illegal_address,                       \
    "an illegal memory access was encountered")                                                                        \
  X(701, ErrorLaunchOutOfResources, ErrorLaunchOutOfResources, ERROR_LAUNCH_OUT_OF_RESOURCES,                          \
    error_launch_out_of_resources, "too many resources requested for launch")                                          \
  X(702, ErrorLaunchTimeout, ErrorLaunchTimeOut, ERROR_LAUNCH_TIMEOUT, error_launch_timeout,                           \
    "the launch timed out and was terminated")                                                                         \
  X(704, ErrorPeerAccessAlreadyEnabled, ErrorPeerAccessAlreadyEnabled, ERROR_PEER_ACCESS_ALREADY_ENABLED,              \
    error_peer_access_already_enabled, "peer access is already enabled")                                               \
  X(705, ErrorPeerAccessNotEnabled, ErrorPeerAccessNotEnabled, ERROR_PEER_ACCESS_NOT_ENABLED,                          \
    error_peer_access_not_enabled, "peer access has not been enabled")                                                 \
  X(708, ErrorSetOnActiveProcess, ErrorSetOnActiveProcess, ERROR_PRIMARY_CONTEXT_ACTIVE, error_set_on_active_process,  \
    "set on active process")                                                                                           \
  X(709, ErrorContextIsDestroyed, ErrorContextIsDestroyed, ERROR_CONTEXT_IS_DESTROYED, error_context_is_destroyed,     \
    "context is destroyed")                                                                                            \
  X(710, ErrorAssert, ErrorAssert, ERROR_ASSERT, error_assert, "device-side assert triggered")                         \
  X(712, ErrorHostMemoryAlreadyRegistered, ErrorHostMemoryAlreadyRegistered, ERROR_HOST_MEMORY_ALREADY_REGISTERED,     \
    error_host_memory_already_registered, "part or all of the requested memory range is already mapped")               \
  X(713, ErrorHostMemoryNotRegistered, ErrorHostMemoryNotRegistered, ERROR_HOST_MEMORY_NOT_REGISTERED,                 \
    error_host_memory_not_registered, "host memory not registered")                                                    \
  X(719, ErrorLaunchFailure, ErrorLaunchFailure, ERROR_LAUNCH_FAILED, error_launch_failure,                            \
    "unspecified launch failure")                                                                                      \
  X(720, ErrorCooperativeLaunchTooLarge, ErrorCooperativeLaunchTooLarge, ERROR_COOPERATIVE_LAUNCH_TOO_LARGE,           \
    error_cooperative_launch_too_large, "too many blocks in cooperative launch")                                       \
  X(801, ErrorNotSupported, ErrorNotSupported, ERROR_NOT_SUPPORTED, error_not_supported, "operation not supported")    \
  X(900, ErrorStreamCaptureUnsupported, ErrorStreamCaptureUnsupported, ERROR_STREAM_CAPTURE_UNSUPPORTED,               \
    error_stream_capture_unsupported, "operation not permitted when stream is capturing")                              \
  X(901, ErrorStreamCaptureInvalidated, ErrorStreamCaptureInvalidated, ERROR_STREAM_CAPTURE_INVALIDATED,               \
    error_stream_capture_invalidated, "stream capture invalidated")                                                    \
  X(902, ErrorStreamCaptureMerge, ErrorStreamCaptureMerge, ERROR_STREAM_CAPTURE_MERGE, error_stream_capture_merge,     \
    "stream capture merge")                                                                                            \
  X(903, ErrorStreamCaptureUnmatched, ErrorStreamCaptureUnmatched, ERROR_STREAM_CAPTURE_UNMATCHED,                     \
    error_stream_capture_unmatched, "stream capture unmatched")                                                        \
  X(904, ErrorStreamCaptureUnjoined, ErrorStreamCaptureUnjoined, ERROR_STREAM_CAPTURE_UNJOINED,                        \
    error_stream_capture_unjoined, "stream capture unjoined")                                                          \
  X(905, ErrorStreamCaptureIsolation, ErrorStreamCaptureIsolation, ERROR_STREAM_CAPTURE_ISOLATION,                     \
    error_stream_capture_isolation, "stream capture isolation")                                                        \
  X(906, ErrorStreamCaptureImplicit, ErrorStreamCaptureImplicit, ERROR_STREAM_CAPTURE_IMPLICIT,                        \
    error_stream_capture_implicit, "stream capture implicit")                                                          \
  X(907, ErrorCapturedEvent, ErrorCapturedEvent, ERROR_CAPTURED_EVENT, error_captured_event, "captured event")         \
  X(908, ErrorStreamCaptureWrongThread, ErrorStreamCaptureWrongThread, ERROR_STREAM_CAPTURE_WRONG_THREAD,              \
    error_stream_capture_wrong_thread, "stream capture wrong thread")                                                  \
  X(910, ErrorGraphExecUpdateFailure, ErrorGraphExecUpdateFailure, ERROR_GRAPH_EXEC_UPDATE_FAILURE,                    \
    error_graph_exec_update_failure, "the graph update was not performed")                                             \
  X(999, ErrorUnknown, ErrorUnknown, ERROR_UNKNOWN, error_unknown, "unknown error")

// The runtime has these too.
#define XLATE_ERRORS(X)                                                                                        \
  XLATE_DRIVER_ERRORS(X)                                                                                       \
  X(9, ErrorInvalidConfiguration, ErrorInvalidConfiguration, , error_invalid_configuration,                    \
    "invalid configuration argument")                                                                          \
  X(12, ErrorInvalidPitchValue, ErrorInvalidPitchValue, , error_invalid_pitch_value, "invalid pitch argument") \
  X(13, ErrorInvalidSymbol, ErrorInvalidSymbol, , error_invalid_symbol, "invalid device symbol")               \
  X(17, ErrorInvalidDevicePointer, ErrorInvalidDevicePointer, , error_invalid_device_pointer,                  \
    "invalid device pointer")                                                                                  \
  X(18, ErrorInvalidTexture, ErrorInvalidTexture, , error_invalid_texture, "invalid texture reference")        \
  X(20, ErrorInvalidChannelDescriptor, ErrorInvalidChannelDescriptor, , error_invalid_channel_descriptor,      \
    "invalid channel descriptor")                                                                              \
  X(21, ErrorInvalidMemcpyDirection, ErrorInvalidMemcpyDirection, , error_invalid_memcpy_direction,            \
    "invalid copy direction for memcpy")                                                                       \
  X(35, ErrorInsufficientDriver, ErrorInsufficientDriver, , error_insufficient_driver,                         \
    "driver version is insufficient for runtime version")                                                      \
  X(52, ErrorMissingConfiguration, ErrorMissingConfiguration, , error_missing_configuration,                   \
    "kernel call is not configured")                                                                           \
  X(98, ErrorInvalidDeviceFunction, ErrorInvalidDeviceFunction, , error_invalid_device_function,               \
    "invalid device function")

#endif  // XLATE_COMMON_ERROR_CODES_H
