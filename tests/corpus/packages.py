"""The programs that each package builds, and the options that it gives a GPU's OpenCL driver."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Program:
    package: str
    name: str
    path: Path
    options: list[str]
    is_compiled: bool = True  # by the vendor's compiler too


def defines(words: str) -> list[str]:
    return [f"-D{word}" for word in words.split()]


# One of each kind that takes seconds to compile, and not minutes.
HASHCAT_COMPILED = {
    "shared": "helpers",
    "amp_a0": "the rule engine",
    "markov_le": "64-bit division",
    "m00000_a0-pure": "MD5 with rules",
    "m00000_a3-optimized": "MD5 on vectors",
    "m00100_a1-pure": "SHA-1",
    "m00200_a3-optimized": "a switch over lengths",
    "m00400-pure": "init, loop and comp kernels",
    "m00600_a1-optimized": "BLAKE2",
    "m00900_a0-optimized": "a function that is never inlined",
    "m01000_a3-pure": "UTF-16",
    "m01400_a3-optimized": "SHA-256 on vectors",
    "m01700_a1-optimized": "64-bit rotates",
    "m02100-pure": "PBKDF2",
    "m03000_a3-pure": "bit slices, with assembly from a macro",
    "m03200-pure": "tables in local memory, and a required group size",
    "m06000_a1-optimized": "RIPEMD-160",
    "m06100_a1-optimized": "64-bit tables",
    "m06900_a1-optimized": "GOST",
    "m08900-pure": "uint4, and sizes from options",
    "m09700_a1-optimized": "RC4",
    "m11500_a3-optimized": "a constant table indexed by vectors",
    "m12400-pure": "DES",
    "m14900_a1-optimized": "bytes",
    "m15400_a3-optimized": "ChaCha20",
    "m17210_a1-pure": "#pragma pack",
    "m17230_a1-pure": "packed structs in global memory",
    "m17400_a1-optimized": "Keccak",
    "m25700_a3-optimized": "multiplications",
    "m26401_a1-optimized": "AES",
}

# What hashcat finds when it tries each instruction on sm_90 and gfx90a.
NVIDIA_INSTRUCTIONS = ["ADD", "ADDC", "SUB", "SUBC", "BFE", "LOP3", "MOV64", "PRMT"]
AMD_INSTRUCTIONS = ["VADD", "VADDC", "VADD_CO", "VADDC_CO", "VSUB", "VSUBB", "VSUB_CO", "VSUBB_CO"]
AMD_INSTRUCTIONS += ["VPERM", "VADD3", "VBFE"]

UNROLLED_KERNELS = """
01460 01500 01700 01720 01800 03000 03100 05200 05500 06800 07400 07500 07900 08000 08200 08500
09600 09700 09710 09720 09800 09810 09820 10400 10410 10420 10500 10800 10810 10820 10830 10840
10870 10900 11300 11600 12200 12400 12800 12900 13000 13100 13751 13752 13753 13800 14000 14511
14512 14513 14521 14522 14523 14531 14532 14533 14541 14542 14543 14551 14552 14553 15000 15600
16200 16300 16900 18200 18300 18800 20600 21000 22100 22200 22400 23400 24200 25300 25400 25500
25900 26200 26600 26900 27000 27300 28600"""


def hashcat_module_options(kernel: str, text: str, is_nvidia: bool) -> list[str]:
    """What the module of a kernel adds."""
    words = ["_unroll"] if kernel in UNROLLED_KERNELS.split() else []
    if "SCRYPT_R" in text:
        words += ["SCRYPT_N=1024 SCRYPT_R=8 SCRYPT_P=1 SCRYPT_TMTO=1 SCRYPT_TMP_ELEM=64"]
    if "FIXED_LOCAL_SIZE_COMP" in text:
        words += ["FIXED_LOCAL_SIZE_COMP=8"]
    elif "inc_cipher_rc4.cl" in text:
        words += [f"FIXED_LOCAL_SIZE={32 if is_nvidia else 64}"]
    elif "FIXED_LOCAL_SIZE" in text:
        words += ["FIXED_LOCAL_SIZE=8"]
    if "DESCRYPT_SALT" in text:
        words += ["DESCRYPT_SALT=1234"]
    if is_nvidia and kernel in ("11700", "11750", "11760", "11800", "11850", "11860", "22100"):
        words += ["FORCE_DISABLE_SHM"]
    return defines(" ".join(words))


def hashcat(folder: Path, is_nvidia: bool) -> Iterator[Program]:
    """As version 6.2.6. The size of a digest and the order of its words are each module's own, and
    only ever numbers in the code, so one set stands for all. The vector width is tuned by device;
    here it is 4 for the kernels of attack 3, so that both forms of the shared code are read."""
    common = ["-w", *defines("KERNEL_STATIC XM2S(x)=#x M2S(x)=XM2S(x) INCLUDE_PATH=.")]
    common += [f"-I{folder}", *defines("LOCAL_MEM_TYPE=1 DEVICE_TYPE=4")]
    common += defines("VENDOR_ID=32 CUDA_ARCH=900" if is_nvidia else "VENDOR_ID=1 CUDA_ARCH=0")
    common += defines("DGST_R0=0 DGST_R1=3 DGST_R2=2 DGST_R3=1 DGST_ELEM=16")
    common += [f"-DHAS_{name}={int(is_nvidia)}" for name in NVIDIA_INSTRUCTIONS]
    common += [f"-DHAS_{name}={int(not is_nvidia)}" for name in AMD_INSTRUCTIONS]
    paths = [path for path in sorted(folder.glob("*.cl")) if not path.name.startswith("inc_")]
    if missing := HASHCAT_COMPILED.keys() - {path.stem for path in paths}:
        raise FileNotFoundError(f"{folder} lacks {', '.join(sorted(missing))}")
    for path in paths:
        kernel = path.stem[1:6] if path.stem[1].isdigit() else "0"
        inside = re.search(r"_a(\d)-", path.stem)
        attack = inside[1] if inside else "0"
        options = common + defines(
            f"KERN_TYPE={int(kernel)} ATTACK_EXEC={11 if inside else 10} ATTACK_KERN={attack} "
            f"ATTACK_MODE={attack} VECT_SIZE={4 if attack == '3' else 1}"
        )
        options += hashcat_module_options(kernel, path.read_text("latin-1"), is_nvidia)
        yield Program("hashcat", path.stem, path, options, path.stem in HASHCAT_COMPILED)


def darktable(folder: Path, is_nvidia: bool) -> Iterator[Program]:
    options = ["-w", "-cl-fast-relaxed-math", f"-I{folder}"]
    options += defines("NVIDIA_SM_20=1 NVIDIA=1" if is_nvidia else "AMD=1")
    for path in sorted(folder.glob("*.cl")):
        yield Program("darktable", path.stem, path, options)


# The files that silx joins into one source, and their definitions.
SILX_PROGRAMS = [
    ("addition", ""),
    ("array_utils", ""),
    ("backproj array_utils", ""),
    ("backproj array_utils", "DONT_USE_TEXTURES"),
    ("backproj_helper", ""),
    ("codec/byte_offset", ""),
    ("convolution", "USED_CONV_MODE=0"),
    ("convolution_textures", "USED_CONV_MODE=0 IMAGE_DIMS=1 FILTER_DIMS=1"),
    ("convolution_textures", "USED_CONV_MODE=1 IMAGE_DIMS=2 FILTER_DIMS=2"),
    ("convolution_textures", "USED_CONV_MODE=2 IMAGE_DIMS=3 FILTER_DIMS=3"),
    ("doubleword statistics", ""),
    ("image/cast image/map image/max_min image/histogram", "NB_COLOR=3"),
    ("kahan", ""),
    ("linalg", ""),
    ("preprocess", "NIMAGE=1048576"),
    ("preprocess bitonic medfilt", "NIMAGE=1048576"),
    ("proj array_utils", ""),
    ("proj array_utils", "DONT_USE_TEXTURES"),
    ("sparse", "IMAGE_WIDTH=1024 DTYPE=float IDX_DTYPE=int"),
]


def silx(folder: Path, scratch: Path) -> Iterator[Program]:
    """The joined sources are written to `scratch`. silx drops their #include lines."""
    for index, (names, words) in enumerate(SILX_PROGRAMS):
        path = scratch / f"silx{index}.cl"
        parts = [
            f'#line 1 "{name}.cl"\n' + (folder / f"{name}.cl").read_text("utf-8")
            for name in names.split()
        ]
        path.write_text(re.sub(r"(?m)^#include .*", "", "\n".join(parts)), "utf-8")
        yield Program("silx", f"{names.replace(' ', '+')} {words}".strip(), path, defines(words))


def programs(corpus: Path, target: str, scratch: Path) -> list[Program]:
    is_nvidia = ":sm_" in target
    return [
        *hashcat(corpus / "hashcat", is_nvidia),
        *darktable(corpus / "darktable", is_nvidia),
        *silx(corpus / "silx", scratch),
    ]
