"""What builds ask nvcc about itself, answered for the compilers that stand in for it."""

from collections.abc import Sequence

from xlate.toolchains.model import Toolchain


def answer(toolchain: Toolchain, words: Sequence[str]) -> tuple[str, str] | None:
    """Standard output and error, if `words` only ask a question."""
    options, arch = {word.lstrip("-") for word in words if word.startswith("-")}, toolchain.arch or "sm_90"
    if options & {"version", "V"}:
        release = "13.0" if toolchain.emulated else "12.9"
        return f"xlate {toolchain.name}: Cuda compilation tools, release {release}, V{release}.0\n", ""
    if options & {"help", "h", "list-gpu-arch", "list-gpu-code"}:
        return f"{arch if 'list-gpu-code' in options else arch.replace('sm_', 'compute_')}\n", ""
    if "dryrun" in options:
        # Builds that link with the host compiler take their libraries from these lines.
        search = " ".join(f"-L{directory}" for directory in toolchain.library_dirs)
        return "", f'#$ LIBRARIES= {search}\n#$ g++ -o "a.out" {search} -lcudart_static -lrt -lpthread -ldl\n'
    return None
