template <class T> __global__ void fill(T *out, T value) { *out = value; }
template __global__ void fill(double4 *, double4);
