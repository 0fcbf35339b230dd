"""Compiles a kernel for a GPU that is not here, and reads from the result what it would occupy."""
import math
import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

# What NVIDIA's driver has and Clang lacks; libclc leaves these functions to a library of CUDA's.
NVIDIA_PRELUDE = """#define asm __asm__
float __nv_sqrtf(float x) { return __builtin_sqrtf(x); }
double __nv_sqrt(double x) { return __builtin_sqrt(x); }
int __nv_isinff(float x) { return __builtin_isinf(x); }
int __nv_isinfd(double x) { return __builtin_isinf(x); }
"""
INLINE_PTX = ["wgmma.mma_async", "mma.sync", "cp.async.bulk", "cp.async.cg", "tensormap.replace", "dp4a", "redux.sync",
              "shfl.sync", "ld.acquire", "red.release", "st.global.cs"]


@dataclass(frozen=True)
class Kernel:
    chip: str
    threads: int
    register_limit: int  # or 0
    source: str


@dataclass
class Usage:
    registers: int  # of 32 bits, for a work-item
    spilled_bytes: int  # with private arrays that are left in memory
    local_bytes: int
    width: int  # of a wave
    waves: float  # that a SIMD holds at once
    instructions: list[str] = field(default_factory=list)  # those of INLINE_PTX that it has
    traded_bytes: int = 0  # that the compiler would spill by choice


class CompileError(Exception):
    pass


def number(pattern: str, text: str) -> int:
    found = re.search(pattern, text)
    if not found:
        raise CompileError(f"the compiler's output has no {pattern}")
    return int(found[1])


def language_options(source: str) -> list[str]:
    """As the library builds: OpenCL C 1.2, unless the source says that it needs a later one."""
    later = re.search(r"(?m)^#define CLNUM_C_VERSION (\d)", source)
    return [f"-cl-std=CL{later[1]}.0", "-cl-uniform-work-group-size"] if later else ["-cl-std=CL1.2"]


def round_up(value: int, step: int) -> int:
    return -(-value // step) * step


def resident_waves(kernel: Kernel, width: int, simds: int, most_waves: int, most_groups: int) -> float:
    """A compute unit takes whole groups, as many as its registers (`most_waves`) and its local memory allow."""
    group_waves = round_up(kernel.threads, width) // width
    return min(simds * most_waves // group_waves, most_groups) * group_waves / simds


@dataclass
class Toolchain:
    folder: Path  # that scripts/fetch-compilers has filled
    work: Path

    def run(self, *command: str, text: str = "") -> str:
        environment = os.environ | {"PATH": f"{os.environ['PATH']}:{self.folder}/cuda/bin"}
        if command[0] == "ocloc":
            command = (f"{self.folder}/usr/bin/ocloc", *command[1:])
            environment["LD_LIBRARY_PATH"] = str(self.libraries())
        done = subprocess.run(command, input=text, text=True, cwd=self.work, env=environment, check=False,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if done.returncode:
            raise CompileError(done.stdout.strip() or f"{command[0]} ended with status {done.returncode}")
        return done.stdout

    def libraries(self) -> Path:
        return next(self.folder.glob("usr/lib/*-linux-gnu"))

    def clang(self, source: str, target: list[str], front_end: list[str]) -> str:
        """Clang keeps a kernel's body as a function of its own, which a driver would inline and drop."""
        common = ["clang-22", *target, "-w", "-O3", "-S", "-o", "-"]
        code = self.run(*common, *front_end, "-Xclang", "-disable-llvm-passes", "-emit-llvm",
                        *language_options(source), "-x", "cl", "-", text=source)
        code = re.sub(r"(?m)^define \w+ (.* @__(clang_ocl_kern_imp|nv)_)", r"define internal \1", code)
        code = re.sub(r"(call void @__clang_ocl_kern_imp_.*\)) #\d+", r"\1 alwaysinline convergent", code)
        if missing := re.findall(r"(?m)^declare .*@(_Z\w+)", code):
            raise CompileError(f"the device library lacks {' '.join(missing)}")
        return self.run(*common, "-nogpulib", "-x", "ir", "-", text=code)

    def for_amd(self, kernel: Kernel) -> Usage:
        target = ["-target", "amdgcn-amd-amdhsa", f"-mcpu={kernel.chip}", "-mcode-object-version=4"]
        code = self.clang(kernel.source, target, [f"--rocm-device-lib-path={self.libraries()}/amdgcn/bitcode"])
        local_bytes = number(r"\.group_segment_fixed_size: +(\d+)", code)
        width = number(r"\.wavefront_size: +(\d+)", code)
        unit_bytes = 1024 * (128 if kernel.chip == "gfx1100" else 64)
        waves = resident_waves(kernel, width, 4, number(r"; Occupancy: (\d+)", code),
                               unit_bytes // round_up(max(1, local_bytes), 512))
        return Usage(number(r"\.vgpr_count: +(\d+)", code), number(r"\.private_segment_fixed_size: +(\d+)", code),
                     local_bytes, width, waves)

    def for_intel(self, kernel: Kernel) -> Usage:
        # An Xe-core's vector engines, and the bytes of a register.
        engines, register_bytes = {"pvc": (8, 64), "dg2": (16, 32)}[kernel.chip]
        (self.work / "kernel.cl").write_text(kernel.source)
        self.run("ocloc", "compile", "-file", "kernel.cl", "-device", kernel.chip, "--format", "zebin",
                 "-options", " ".join(["-w", *language_options(kernel.source)]))
        facts = next(self.work.glob("*.bin")).read_text("latin-1")
        width, registers = number(r"simd_size: +(\d+)", facts), number(r"grf_count: +(\d+)", facts)
        local_bytes = sum(map(int, re.findall(r"slm_size: +(\d+)", facts)))
        spilled = sum(int(size) if of_item else math.ceil(int(size) / width) for size, of_item in
                      re.findall(r"usage: +\w+\s+size: +(\d+)(\s+is_simt_thread: +true)?", facts))
        # An engine has 1024 registers for its waves. A core deals out its 128 KiB in a few sizes.
        sizes = [1, 2, 4, 8, 16, 32, 64] + ([24, 48, 96, 128] if kernel.chip == "pvc" else [])
        taken = min((size for size in sizes if 1024 * size >= local_bytes), default=256)
        return Usage(registers * register_bytes // width // 4, spilled, local_bytes, width,
                     resident_waves(kernel, width, engines, 1024 // registers, 128 // taken))

    def for_nvidia(self, kernel: Kernel) -> Usage:
        # A multiprocessor's KiB of shared memory, warps and groups.
        unit_kib, unit_waves, unit_groups = {
            "sm_80": (164, 64, 32), "sm_86": (100, 48, 16), "sm_89": (100, 48, 24), "sm_90": (228, 64, 32),
            "sm_100": (228, 64, 32), "sm_120": (100, 48, 24)}[kernel.chip]
        architecture = "sm_90a" if kernel.chip == "sm_90" else kernel.chip
        target = ["-target", "nvptx64-nvidia-nvcl", f"-march={architecture}", "-Xclang", "-target-feature",
                  "-Xclang", "+ptx88"]
        built_ins = ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", f"{self.folder}/usr/lib/clc/nvptx64--nvidiacl.bc"]
        code = self.clang(NVIDIA_PRELUDE + kernel.source, target, ["-nogpulib", *built_ins])
        # The library uncovers the instructions of sm_90a in the same way.
        code = code.replace("//@@", "")
        # Unlike the driver, ptxas refuses large static arrays on most chips; their size changes no instruction.
        array = re.compile(r"(\.shared \.align \d+ \.b8 \S+)\[(\d+)\]")
        declared = sum(int(size) for _, size in array.findall(code))
        if declared > 48 * 1024:
            code = array.sub(r"\1[16]", code)
        hidden = declared - sum(int(size) for _, size in array.findall(code))
        limit = f"--maxrregcount={kernel.register_limit}" if kernel.register_limit else f"--maxntid={kernel.threads}"
        (self.work / "kernel.ptx").write_text(code)
        assemble = ["ptxas", "--verbose", "--gpu-name", architecture, limit, "kernel.ptx"]
        log = self.run(*assemble)
        # Where the plan sets no limit, ptxas may spill to gain a wave; what counts is whether it has to.
        traded = 0 if kernel.register_limit else number(r"(\d+) bytes stack frame", log)
        if traded:
            log = self.run(*assemble, "--minnctapersm=1")
        registers = number(r"Used (\d+) registers", log)
        local_bytes = hidden + sum(map(int, re.findall(r"(\d+) bytes smem", log)))
        # Each of four schedulers has 512 registers a lane. The driver keeps 1 KiB for each group.
        waves = resident_waves(kernel, 32, 4, min(unit_waves // 4, 512 // round_up(registers, 8)),
                               min(unit_groups, 1024 * unit_kib // round_up(local_bytes + 1024, 128)))
        return Usage(registers, number(r"(\d+) bytes stack frame", log), local_bytes, 32, waves,
                     [instruction for instruction in INLINE_PTX if instruction in code], traded)

    def compile(self, kernel: Kernel) -> Usage:
        if kernel.chip.startswith("gfx"):
            return self.for_amd(kernel)
        return self.for_nvidia(kernel) if kernel.chip.startswith("sm_") else self.for_intel(kernel)
