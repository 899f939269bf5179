"""A port says in SYCL's own words what means the same there, and keeps the helpers for the rest."""

import pytest

MAIN = "int main() { k<<<1, 32>>>(0, 0, 0); }\n"
ITEM = "const sycl::nd_item<3> item = xlate::work_item(); "
RELAXED = "sycl::memory_order::relaxed, sycl::memory_scope::device"


@pytest.fixture
def kernel(syclify):
    """The body of a kernel's port."""

    def port(body, before="", after=MAIN):
        code = syclify(f"{before}__global__ void k(int *a, float *f, int n) {{ {body} }}\n{after}").code
        return code.partition("int n) { ")[2].partition(" }\n")[0]

    return port


@pytest.mark.parametrize(
    ("cuda", "sycl"),
    [
        ("int i = blockIdx.x * blockDim.x + threadIdx.x;", "int i = item.get_global_id(2);"),
        ("unsigned j; j = threadIdx.y + blockDim.y * blockIdx.y;", "unsigned j; j = item.get_global_id(1);"),
        ("n += gridDim.z * blockDim.z;", "n += item.get_global_range(0);"),
        ("int i = blockIdx.y * n - threadIdx.x;", "int i = item.get_group(1) * n - item.get_local_id(2);"),
        ("if (threadIdx.x == 0) a[blockIdx.x] = 1;", "if (item.get_local_id(2) == 0) a[item.get_group(2)] = 1;"),
        ("__syncthreads();", "sycl::group_barrier(item.get_group());"),
    ],
)
def test_indices_come_from_an_item(cuda, sycl, kernel):
    assert kernel(cuda) == ITEM + sycl


@pytest.mark.parametrize(
    "statement",
    [
        "long i = $ - 1;",
        "auto i = $;",
        "int i{$};",
        "int i = ($ - 1) / 2;",
        "int i = $ - 1 + f[0];",
        "f[0] = $ - n;",
        "a[$ - 1] = 0;",
        "a[0] = $ < long(n);",
        "int i = ($ - 1) * HALF;",
        "a[0] = min($, 4u);",
    ],
)
def test_an_index_keeps_its_32_bits_where_they_matter(statement, kernel):
    ported = kernel(statement.replace("$", "threadIdx.x"), before="#define HALF n / 2\n")
    assert ported == ITEM + statement.replace("$", "unsigned(item.get_local_id(2))")


def test_only_a_whole_sum_along_one_axis_is_the_global_index(kernel):
    assert "global" not in kernel("int i = n - blockIdx.x * blockDim.x + threadIdx.x;")
    assert "global" not in kernel("int i = blockIdx.y * blockDim.x + threadIdx.x;")


def test_the_item_hides_no_name(kernel):
    assert "int item = nd_item.get_local_id(2);" in kernel("int item = threadIdx.x;")
    assert "nd_item.get_local_id(2)" in kernel("int i = threadIdx.x; USE;", before="#define USE a[item]\n")


@pytest.mark.parametrize(
    ("body", "before", "after"),
    [
        ("a[threadIdx.y] = __shfl_sync(~0u, n, 0);", "", MAIN),
        ("a[0] = [] { return threadIdx.y; }();", "", MAIN),
        ("LATER(threadIdx.y);", "#define LATER(x) [] { return x; }()\n", MAIN),
        ("a[threadIdx.y] = 0;", "", ""),
    ],
    ids=["flattened", "lambda", "macro", "library"],
)
def test_where_an_item_could_be_wrong_the_helpers_stay(body, before, after, kernel):
    assert "xlate::local_id().y" in kernel(body, before, after)


def test_a_device_function_that_a_flattened_kernel_may_call_keeps_the_helpers(syclify):
    source = "__device__ int row() { return threadIdx.y; }\n"
    source += "__global__ void k(int *a, int, int) { *a = __any_sync(~0u, row()); }\n"
    assert "return xlate::local_id().y;" in syclify(source + MAIN).code


def test_the_item_is_declared_outside_a_branch_and_a_guard(syclify):
    source = "__global__ void k(int *a, int, int) {\n#if A\n  int t = threadIdx.x;\n#endif\n  a[blockIdx.x] = 1;\n}\n"
    assert f"int) {{\n  {ITEM.strip()}\n#if A" in syclify(source + MAIN).code


@pytest.mark.parametrize(
    ("cuda", "sycl"),
    [
        ("atomicAdd(&f[n], 1);", f"sycl::atomic_ref<float, {RELAXED}>(f[n]).fetch_add(1);"),
        ("n = atomicMax(a,n);", f"n = sycl::atomic_ref<int, {RELAXED}>(*a).fetch_max(n);"),
        ("atomicAdd(a + n, 1);", "xlate::atomic_add(a + n, 1);"),
        ("real *r = f; atomicAdd(r, 1);", "real *r = f; xlate::atomic_add(r, 1);"),
        ("atomicCAS(a, 0, 1);", "xlate::atomic_cas(a, 0, 1);"),
    ],
)
def test_atomics(cuda, sycl, kernel):
    assert kernel(cuda, before="typedef float real;\n") == sycl


HOST = """__global__ void k(float *in, float *out) {}
int main() {
  float host[4], *in, *out;
  cudaMalloc((void **)&in, sizeof host);
  cudaMalloc(&out, sizeof host);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  k<<<1, 4>>>(in, out);
  cudaDeviceSynchronize();
  cudaMemset(in + 1, 0, 4);
  cudaFree(in);
  cudaMemcpy(host, out,
             sizeof host, cudaMemcpyDeviceToHost);  // the result
  cudaFree(out);
}
"""


def test_calls_whose_status_is_not_read_go_to_the_queue(syclify):
    assert syclify(HOST).code.endswith("""*in, *out;
  sycl::queue &q = xlate::queue();
  in = (float *)sycl::malloc_device(sizeof host, q);
  xlate::malloc_device(&out, sizeof host);
  q.memcpy(in, host, sizeof host).wait();
  xlate::launch<k>(1, 4)(in, out);
  q.wait();
  q.memset(in + 1, 0, 4);
  q.wait();
  sycl::free(in, q);
  q.memcpy(host, out,
             sizeof host).wait();  // the result
  sycl::free(out, q);
}
""")


@pytest.mark.parametrize(
    "more",
    [
        "void f() { cudaStream_t s; cudaStreamCreate(&s); }",
        "void f() { cudaSetDevice(1); }",
        "#define GPU(name) cuda##name\nvoid f() { GPU(SetDevice)(1); }",
        "int f() { return cudaGetLastError(); }",
        "__global__ void f(int n) { assert(n); }",
    ],
)
def test_a_program_that_needs_the_helpers_order_or_errors_keeps_them(more, syclify):
    assert "sycl::queue" not in syclify(HOST + more).code


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("  cudaFree(out);", "  cudaFree(out);\n  cudaFree(out);", "xlate::free(out);\n  xlate::free(out);"),
        ("  cudaFree(out);", "  out = host;\n  cudaFree(out);", "xlate::free(out);"),
        ("  cudaFree(out);", "  for (int i = 0; i < 2; ++i) cudaFree(out);", "xlate::free(out);"),
        ("  cudaDeviceSynchronize();", "  if (cudaDeviceSynchronize()) return 1;", "xlate::device_synchronize()"),
        ("host, sizeof host, cudaMemcpyHostToDevice", "host, 4, cudaMemcpyHostToDevice", "malloc_device((void **)&in"),
    ],
)
def test_calls_that_would_differ_keep_their_helpers(old, new, kept, syclify):
    assert kept in syclify(HOST.replace(old, new)).code


def test_a_jump_does_not_cross_the_queues_declaration(syclify):
    port = syclify("int main(int n, char **) {\n  if (n) goto end;\n  cudaDeviceSynchronize();\nend:\n  return 0;\n}\n")
    assert "{\n  sycl::queue &q = xlate::queue();\n  if (n) goto" in port.code


@pytest.mark.parametrize("head", ["BOOST_FOREACH(int i, all)", "#pragma omp parallel"])
def test_the_declaration_does_not_part_a_block_from_its_head(head, syclify):
    port = syclify(f"int main() {{\n  int n;\n{head}\n  {{ cudaDeviceSynchronize(); }}\n}}\n")
    assert port.code.endswith(f"{head}\n  {{ q.wait(); }}\n}}\n")


def test_a_comment_in_a_call_stays(syclify):
    port = syclify(HOST.replace("cudaMemcpyHostToDevice", "/* up */ cudaMemcpyHostToDevice"))
    assert "q.memcpy(in, host, sizeof host).wait() /* up */ ;" in port.code
