// How the tracing library reaches the arrays behind surfaces. backend.h includes this where the runtime is declared.
#pragma GCC system_header

#if !defined(XLATE_TRACE_SYCL) || defined(XLATE_SYCL_TEXTURES_H)

#ifdef XLATE_TRACE_SYCL
#define XLATE_TRACE_TYPE(Name, name) xlate::name
#define XLATE_TRACE_IMAGES(Name, name) xlate::name
#elif defined(XLATE_HIP_TEXTURES_H)
#define XLATE_TRACE_TYPE(Name, name) hip##Name
#define XLATE_TRACE_IMAGES(Name, name) xlate_##Name
#else
#define XLATE_TRACE_TYPE(Name, name) XLATE_TRACE_API(Name)
#define XLATE_TRACE_IMAGES(Name, name) XLATE_TRACE_API(Name)
#endif

// `Handle` is the runtime's type for an array. Only a file that allocates one needs the runtime to have these calls.
template <class Handle>
xlate_trace::ArrayShape xlate_trace::shape_of(void *handle) {
  XLATE_TRACE_TYPE(ChannelFormatDesc, channel_format_desc) of_texel;
  XLATE_TRACE_TYPE(Extent, extent) amounts;
  unsigned array_flags, for_surfaces = 2;
  if (XLATE_TRACE_IMAGES(ArrayGetInfo, array_get_info)(&of_texel, &amounts, &array_flags,
                                                       static_cast<Handle>(handle)) ||
      !(array_flags & for_surfaces))
    return ArrayShape();
  const Type *const integers[] = {&type_of<unsigned char>(), &type_of<unsigned short>(), &type_of<unsigned>()};
  const Type *const reals[] = {nullptr, nullptr, &type_of<float>()};
  return {(int(of_texel.f) == 2 ? reals : integers)[of_texel.x / 16 % 3],
          ByteCount(of_texel.x + of_texel.y + of_texel.z + of_texel.w) / 8, amounts.width,
          amounts.height + !amounts.height, amounts.depth + !amounts.depth};
}

template <class Handle>
bool xlate_trace::move_array(void *handle, const ArrayShape &whole, void *on_host, bool to_host) {
  typename Dependent<XLATE_TRACE_TYPE(Memcpy3DParms, memcpy_3d_parms), Handle>::Result moved = {};
  (to_host ? moved.srcArray : moved.dstArray) = static_cast<Handle>(handle);
  (to_host ? moved.dstPtr : moved.srcPtr) = {on_host, whole.column_count * whole.texel_bytes, whole.column_count,
                                             whole.row_count};
  moved.extent = {whole.column_count, whole.row_count, whole.slice_count};
  moved.kind = decltype(moved.kind)(to_host ? 2 : 1);
  return !XLATE_TRACE_IMAGES(Memcpy3D, memcpy_3d)(&moved);
}

#endif
