"""`sycl-dpcpp` in the commands, and the choice of a device."""

import subprocess
from pathlib import Path

import pytest
from helpers import MAKEFILE, verify, write, xlate

from xlate.toolchains import find
from xlate.toolchains.devices import DeviceChoice

PROGRAM = """
    #include <cassert>
    #include <cstdio>
    extern "C" int from_c(void);
    __global__ void square(int *p) { assert(*p > 0); *p *= *p; }
    int main(int argc, char **) {
      int *p;
      cudaMallocManaged(&p, sizeof *p);
      *p = from_c() * (argc == 1);
      cudaEvent_t start, stop;
      float milliseconds = -1;
      cudaEventCreate(&start), cudaEventCreate(&stop), cudaEventRecord(start);
      square<<<1, 1>>>(p);
      cudaEventRecord(stop);
      const cudaError_t status = cudaDeviceSynchronize();
      cudaEventElapsedTime(&milliseconds, start, stop);
      printf("result %d, %s, measured %d\\n", *p, cudaGetErrorName(status), milliseconds > 0);
    }
"""
FILES = {
    "main.cu": PROGRAM,
    "c.c": "int from_c(void) { int new = 7; return new; }\n",
    "Makefile": MAKEFILE.replace("main.cu -o", "main.cu c.c -o"),
}


def test_verify_run_and_a_port_by_itself_take_the_device(tmp_path):
    status, result = verify(write(tmp_path / "a", FILES), "--toolchain", "cuda-emu,sycl-dpcpp", "--device", "Intel:CPU")
    tools = find.toolchain("sycl-dpcpp", device=DeviceChoice("intel", "cpu"))
    assert (status, result["verdict"], result["target"]) == (0, "match", "sycl"), result
    assert result["port"]["device"] == tools.device.name

    def by_itself(device, *arguments):
        environment = {"LD_LIBRARY_PATH": tools.runtime_dirs[0], "XLATE_DEVICE": device}
        program = Path(result["port"]["directory"], "main")
        return subprocess.run([program, *arguments], env=environment, capture_output=True, text=True)

    assert by_itself("*:CPU").stdout == "result 49, cudaSuccess, measured 1\n"
    refused = by_itself("nobody:gpu")
    assert (refused.returncode, refused.stdout) == (3, "") and f"intel:cpu  {tools.device.name}" in refused.stderr
    failed = by_itself("intel:*", "zero")
    assert "cudaErrorAssert" in failed.stdout and "Assertion `*p > 0` failed" in failed.stderr

    done = xlate("run", result["port"]["directory"], "--toolchain", "sycl-dpcpp", "--device", "*:cpu")
    assert (done.returncode, done.stdout) == (0, "result 49, cudaSuccess, measured 1\n")


@pytest.mark.parametrize("command", ["run", "verify", "doctor"])
def test_no_match_lists_the_devices(command, tmp_path):
    project = [] if command == "doctor" else [write(tmp_path, FILES)]
    done = xlate(command, *project, "--toolchain", "sycl-dpcpp", "--device", "nobody:gpu")
    assert done.returncode == 3 and "no device matches nobody:gpu" in done.stdout + done.stderr
    assert "intel:cpu (" in done.stdout + done.stderr


def test_a_selector_of_the_users_is_respected():
    def state(selector):
        lines = xlate("toolchain", "list", env={"ONEAPI_DEVICE_SELECTOR": selector}).stdout.splitlines()
        return next(line.split()[1] for line in lines if line.startswith("sycl-dpcpp"))

    assert (state("*:cpu"), state("*:fpga")) == ("ready", "no")


def test_a_malformed_device_is_wrong_usage():
    done = xlate("doctor", "--device", "gpu")
    assert done.returncode == 2 and "VENDOR:TYPE" in done.stderr


def test_an_icpx_on_the_machine_is_found(tmp_path):
    icpx = Path(find.toolchain("sycl-dpcpp").compiler[0])
    env = {"XLATE_TOOLCHAINS": str(tmp_path), "PATH": "/usr/bin:/bin", "CMPLR_ROOT": "", "ONEAPI_ROOT": str(tmp_path)}
    assert "xlate toolchain install sycl" in xlate("toolchain", "list", env=env).stdout
    env |= {"PATH": f"{icpx.parent}:{tmp_path / 'own'}:/usr/bin:/bin"}
    done = xlate("toolchain", "install", "sycl", "--debian-mirror", (tmp_path / "no-mirror").as_uri(), env=env)
    assert done.returncode == 0 and "warning: ocloc was not installed" in done.stderr
    (write(tmp_path, {"own/ocloc": ""}) / "own/ocloc").chmod(0o755)
    done = xlate("toolchain", "install", "sycl", env=env)
    assert (done.returncode, done.stderr) == (0, "sycl-dpcpp is present\nsycl-libraries is present\nocloc is present\n")
