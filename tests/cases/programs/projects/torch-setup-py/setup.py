from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

setup(
    name="bump",
    cmdclass={"build_ext": BuildExtension},
    ext_modules=[CUDAExtension("bump._C", ["bump.cu"], extra_compile_args={"nvcc": ["--use_fast_math"]})],
)
