#define FETCH(reference, i) tex1Dfetch(reference, i)
#define SHADE(x) tex2D(image, x, 0.5f)

template <class T> __device__ T first_of(texture<T, 1> source) { return tex1Dfetch(source, 0); }
// This parameter hides the reference of its name.
__device__ int twice(int line) { return 2 * line; }
