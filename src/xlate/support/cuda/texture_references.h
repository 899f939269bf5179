// Texture and surface references, which CUDA 12 removed, on top of objects. A reference is two variables: one for the
// host, which has its settings and makes an object when it is bound, and one through which kernels reach that object.
#ifndef XLATE_CUDA_TEXTURE_REFERENCES_H
#define XLATE_CUDA_TEXTURE_REFERENCES_H

#include <cuda_runtime.h>
#include <string.h>

#include <type_traits>

// Copies an object's handle to the variable of the kernels.
typedef cudaError_t (*xlate_publisher)(const void *handle);

template <class T, bool = std::is_arithmetic<T>::value>
struct xlate_channel_count : std::integral_constant<int, 1> {};
template <class T>
struct xlate_channel_count<T, false> : std::integral_constant<int, sizeof(T) / sizeof(T().x)> {};

template <class T, int Shape = 1, cudaTextureReadMode Mode = cudaReadModeElementType>
struct xlate_bound_texture {
  static constexpr int channels = xlate_channel_count<T>::value;
  typedef typename std::conditional<channels == 2, float2, float4>::type floats;
  typedef typename std::conditional<channels == 1, float, floats>::type normalized;
  typedef typename std::conditional<Mode == cudaReadModeElementType, T, normalized>::type texel;

  cudaTextureObject_t object;
  __host__ __device__ operator cudaTextureObject_t() const { return object; }
};

template <class Reference>
using xlate_texel = typename std::decay<Reference>::type::texel;

struct xlate_texture_reference {
  // A setting holds for the next launch, even if it is changed after binding.
  template <class T>
  struct setting {
    xlate_texture_reference *owner;
    T value;
    operator T() const { return value; }
    T operator=(T wanted) { return value = wanted, owner->refresh(), wanted; }
    T operator=(const setting &other) { return *this = other.value; }
  };

  setting<int> normalized;
  setting<cudaTextureFilterMode> filterMode;
  setting<cudaTextureAddressMode> addressMode[3];
  cudaChannelFormatDesc channelDesc;

  xlate_texture_reference(xlate_publisher publish, cudaChannelFormatDesc format, cudaTextureReadMode reads,
                          int normalize, cudaTextureFilterMode filter, cudaTextureAddressMode mode)
      : normalized{this, normalize},
        filterMode{this, filter},
        addressMode{{this, mode}, {this, mode}, {this, mode}},
        channelDesc(format),
        publish_(publish),
        reads_(reads) {}
  xlate_texture_reference(const xlate_texture_reference &) = delete;

  cudaError_t bind(const cudaResourceDesc &resource) const { return resource_ = resource, bound_ = true, refresh(); }
  cudaError_t unbind() const { return bound_ = false, refresh(); }

 protected:
  mutable cudaTextureObject_t object_ = 0;

 private:
  cudaError_t refresh() const {
    // Kernels in any stream may still be reading the old object.
    if (object_ && cudaDeviceSynchronize() == cudaSuccess) cudaDestroyTextureObject(object_);
    object_ = 0;
    if (!bound_) return cudaSuccess;
    cudaTextureDesc how;
    memset(&how, 0, sizeof how);
    how.normalizedCoords = normalized, how.filterMode = filterMode, how.readMode = reads_;
    for (int axis = 0; axis < 3; ++axis) how.addressMode[axis] = addressMode[axis];
    const cudaError_t status = cudaCreateTextureObject(&object_, &resource_, &how, nullptr);
    return status == cudaSuccess ? publish_(&object_) : status;
  }

  xlate_publisher publish_;
  cudaTextureReadMode reads_;
  mutable cudaResourceDesc resource_;
  mutable bool bound_ = false;
};

template <class T, int Shape = 1, cudaTextureReadMode Mode = cudaReadModeElementType>
struct xlate_texture : xlate_texture_reference {
  typedef typename xlate_bound_texture<T, Shape, Mode>::texel texel;
  explicit xlate_texture(xlate_publisher publish, int normalize = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
                         cudaTextureAddressMode mode = cudaAddressModeClamp)
      : xlate_texture_reference(publish, cudaCreateChannelDesc<T>(), Mode, normalize, filter, mode) {}
  operator xlate_bound_texture<T, Shape, Mode>() const { return {object_}; }
};

// A reference is given as itself or by its address, and so is a format.
template <class T>
struct xlate_given {
  xlate_given(const T &given) : it(&given) {}
  xlate_given(const T *given) : it(given) {}
  const T *it;
};
typedef xlate_given<xlate_texture_reference> xlate_given_texture;
typedef xlate_given<cudaChannelFormatDesc> xlate_given_format;

inline cudaResourceDesc xlate_resource(cudaResourceType type, cudaArray_const_t array = nullptr) {
  cudaResourceDesc resource;
  memset(&resource, 0, sizeof resource);
  resource.resType = type, resource.res.array.array = const_cast<cudaArray_t>(array);
  return resource;
}

// An object has to start at a multiple of 256, or on NVIDIA of 512. A program that asks for the offset adds it to its
// indices.
inline cudaError_t xlate_bind_texture(size_t *offset, xlate_given_texture reference, const void *memory,
                                      xlate_given_format format, size_t bytes = ~0u) {
  const size_t most = size_t(format.it->x + format.it->y + format.it->z + format.it->w) / 8 << 27;
  cudaResourceDesc resource = xlate_resource(cudaResourceTypeLinear);
  resource.res.linear.desc = *format.it;
  for (size_t alignment = 256;; alignment *= 2) {
    const size_t slack = offset ? *offset = (size_t)memory % alignment : 0;
    resource.res.linear.devPtr = (char *)memory - slack;
    resource.res.linear.sizeInBytes = bytes == ~0u ? most : bytes + slack;
    const cudaError_t status = reference.it->bind(resource);
    if (status == cudaSuccess || !offset || alignment == 512) return status;
    static_cast<void>(cudaGetLastError());
  }
}
inline cudaError_t xlate_bind_texture(size_t *offset, const xlate_texture_reference &reference, const void *memory,
                                      size_t bytes = ~0u) {
  return xlate_bind_texture(offset, reference, memory, reference.channelDesc, bytes);
}

inline cudaError_t xlate_bind_texture_2d(size_t *offset, xlate_given_texture reference, const void *memory,
                                         xlate_given_format format, size_t width, size_t height, size_t pitch) {
  cudaResourceDesc resource = xlate_resource(cudaResourceTypePitch2D);
  resource.res.pitch2D.devPtr = const_cast<void *>(memory);
  resource.res.pitch2D.desc = *format.it;
  resource.res.pitch2D.width = width, resource.res.pitch2D.height = height, resource.res.pitch2D.pitchInBytes = pitch;
  if (offset) *offset = 0;
  return reference.it->bind(resource);
}
inline cudaError_t xlate_bind_texture_2d(size_t *offset, const xlate_texture_reference &reference, const void *memory,
                                         size_t width, size_t height, size_t pitch) {
  return xlate_bind_texture_2d(offset, reference, memory, reference.channelDesc, width, height, pitch);
}

inline cudaError_t xlate_bind_texture_to_array(xlate_given_texture reference, cudaArray_const_t array,
                                               xlate_given_format = nullptr) {
  return reference.it->bind(xlate_resource(cudaResourceTypeArray, array));
}

inline cudaError_t xlate_unbind_texture(xlate_given_texture reference) { return reference.it->unbind(); }

inline cudaError_t xlate_get_texture_reference(const xlate_texture_reference **found, xlate_given_texture reference) {
  return *found = reference.it, cudaSuccess;
}

template <class T, int Shape = 1>
using xlate_bound_surface = cudaSurfaceObject_t;

struct xlate_surface_reference {
  xlate_publisher publish;
  mutable cudaSurfaceObject_t object;
  operator cudaSurfaceObject_t() const { return object; }
};

template <class T, int Shape = 1>
struct xlate_surface : xlate_surface_reference {
  explicit xlate_surface(xlate_publisher publisher) : xlate_surface_reference{publisher, 0} {}
};

inline cudaError_t xlate_bind_surface_to_array(xlate_given<xlate_surface_reference> reference, cudaArray_const_t array,
                                               xlate_given_format = nullptr) {
  cudaSurfaceObject_t &object = reference.it->object;
  if (object && cudaDeviceSynchronize() == cudaSuccess) cudaDestroySurfaceObject(object);
  const cudaResourceDesc resource = xlate_resource(cudaResourceTypeArray, array);
  const cudaError_t status = cudaCreateSurfaceObject(&object, &resource);
  return status == cudaSuccess ? reference.it->publish(&object) : status;
}

#endif  // XLATE_CUDA_TEXTURE_REFERENCES_H
