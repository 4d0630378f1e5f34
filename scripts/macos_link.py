"""Links for macOS without Apple's SDK, for scripts/check-macos.

stubs FOLDER    writes an SDK of link stubs, from the names that the dependencies declare
check BINARY    checks that each imported symbol is bound to the library that its name belongs to
source PACKAGE  prints the folder of a dependency's source
"""

import hashlib
import json
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

TARGET = "aarch64-apple-darwin"
SYSTEM = "libSystem"
OBJC = "libobjc"

# What Tactum declares by itself. Its own sources are not read, so a name misspelt there fails to link.
UNDECLARED = {
    "Carbon": """IsSecureEventInputEnabled LMGetKbdType TISCopyCurrentKeyboardInputSource
        TISCopyCurrentKeyboardLayoutInputSource TISGetInputSourceProperty kTISPropertyInputSourceType
        kTISPropertyUnicodeKeyLayoutData kTISTypeKeyboardLayout""",
    "CoreServices": "UCKeyTranslate",
    # What the compiler calls by itself.
    SYSTEM: """bzero memset_pattern16 __chkstk_darwin __exp10 __exp10f __sincos_stret __sincosf_stret
        acos acosf asin asinf atan atan2 atan2f atanf cos cosf exp exp2 exp2f expf fmod fmodf ldexp ldexpf
        log log10 log10f log2 log2f logf pow powf sin sinf tan tanf cbrt cbrtf hypot hypotf tanh tanhf""",
}

# The first pattern that a name matches gives the libraries that it may come from.
HOMES = [
    (r"_AX|_?SL[A-Z]|CGS[A-Z]|responsibility_", []),  # Private: to be looked up at run time, never linked.
    (r"k?CF[A-Z]", ["CoreFoundation"]),
    (r"k?CG[A-Z]", ["CoreGraphics"]),
    (r"k?AX[A-Z]", ["ApplicationServices"]),
    (r"k?TIS[A-Z]|LMGet|IsSecureEventInput", ["Carbon"]),
    (r"AE[A-Z]|UCKey|FSEvent", ["CoreServices"]),
    (r"k?Sec[A-Z]|k?SSL[A-Z]", ["Security"]),
    (r"NS[A-Z]", ["AppKit", "Foundation"]),
    (r"(objc|object|class|method|sel|ivar|protocol)_", [OBJC]),
    (r"[a-z_]|CC[A-Z]", [SYSTEM]),
]

# Used only through classes, which are found at run time, and only if the framework is loaded.
LOADED_FOR_CLASSES = ["AppKit", "Foundation", "LocalAuthentication", "ScreenCaptureKit", "Vision"]

FOREIGN_BLOCK = re.compile(r'\bextern\s*(?:"[\w-]+"\s*)?\{|\bextern_c\w*!\s*\{')
DECLARED_NAME = re.compile(r'\b(?:fn|static(?:\s+mut)?)\s+(\w+)|link_name\s*=\s*"([\w$]+)"')
LINKED_FRAMEWORK = re.compile(r'link\(\s*name\s*=\s*"(\w+)",\s*kind\s*=\s*"framework"')


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def dependencies() -> Iterator[tuple[str, Path]]:
    metadata = json.loads(output_of("cargo", "metadata", "--format-version=1", f"--filter-platform={TARGET}"))
    for package in metadata["packages"]:
        if package["source"] is not None:
            yield package["name"], Path(package["manifest_path"]).parent


def declared_names(source: str) -> Iterator[str]:
    for opening in FOREIGN_BLOCK.finditer(source):
        depth = 1
        for brace in re.compile(r"[{}]").finditer(source, opening.end()):
            depth += 1 if brace[0] == "{" else -1
            if depth == 0:
                yield from (name[1] or name[2] for name in DECLARED_NAME.finditer(source, opening.end(), brace.end()))
                break


def names_that_std_imports() -> set[str]:
    folder = Path(output_of("rustc", "--print=target-libdir", f"--target={TARGET}").strip())
    (library,) = folder.glob("libstd*.dylib")
    return {name.removeprefix("_") for name in output_of("llvm-nm", "-u", "-j", str(library)).split()}


def exports() -> dict[str, set[str]]:
    libraries = defaultdict(set, {library: set(names.split()) for library, names in UNDECLARED.items()})
    libraries[SYSTEM] |= names_that_std_imports()
    for package, folder in dependencies():
        sources = [re.sub(r"(?m)^\s*//.*", "", path.read_text(errors="replace")) for path in folder.rglob("*.rs")]
        frameworks = [name for source in sources for name in LINKED_FRAMEWORK.findall(source)]
        for framework in frameworks:
            libraries.setdefault(framework, set())
        for source in sources:
            own = LINKED_FRAMEWORK.findall(source) or frameworks
            library = {"objc2": OBJC, "libc": SYSTEM, "block2": SYSTEM}.get(package, own[0] if own else SYSTEM)
            libraries[library].update(declared_names(source))
    # Crates also declare the odd function of a library beneath their own.
    for library in libraries.keys() - {SYSTEM}:
        beneath = [lower for lower in (SYSTEM, OBJC, "CoreFoundation") if lower != library]
        for name in list(libraries[library]):
            if any(name in libraries[lower] and lower in homes_of(name) for lower in beneath):
                libraries[library].remove(name)
    libraries[SYSTEM] = {name for name in libraries[SYSTEM] if SYSTEM in homes_of(name)}
    return libraries


def homes_of(name: str) -> list[str]:
    return next((homes for pattern, homes in HOMES if re.match(pattern, name)), [])


def write_stub(path: Path, install_name: str, names: set[str]) -> None:
    symbols = ["dyld_stub_binder"] * (path.stem == SYSTEM) + [f"_{name}" for name in sorted(names)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        "--- !tapi-tbd\ntbd-version: 4\ntargets: [arm64-macos]\n"
        f"install-name: {install_name}\n"
        f"exports:\n  - targets: [arm64-macos]\n    symbols: {json.dumps(symbols)}\n...\n"
    )


def write_stubs(sdk: Path) -> None:
    inputs = Path("Cargo.lock").read_bytes() + Path(__file__).read_bytes() + output_of("rustc", "-V").encode()
    stamp = sdk / hashlib.sha256(inputs).hexdigest()
    if stamp.exists():
        return
    shutil.rmtree(sdk, ignore_errors=True)
    for library, names in exports().items():
        if library in (SYSTEM, OBJC):
            write_stub(sdk / f"usr/lib/{library}.tbd", f"/usr/lib/{library}.dylib", names)
        else:
            path = f"System/Library/Frameworks/{library}.framework/{library}"
            write_stub(sdk / f"{path}.tbd", f"/{path}", names)
    for part_of_system in ("libc", "libm"):
        (sdk / f"usr/lib/{part_of_system}.tbd").symlink_to(f"{SYSTEM}.tbd")
    write_stub(sdk / "usr/lib/libiconv.tbd", "/usr/lib/libiconv.2.dylib", set())
    stamp.touch()


def check(binary: str) -> None:
    imports = output_of("llvm-nm", "-m", "-u", binary).splitlines()
    faults = [] if imports else ["it imports nothing"]
    for line in imports:
        binding = re.search(r"external _?(\S+) \(from (\w+)\)$", line)
        if binding is None or binding[2] not in homes_of(binding[1]):
            faults.append(f"wrongly bound: {line.strip()}")
    headers = output_of("llvm-objdump", "--macho", "--private-header", "--dylibs-used", binary)
    faults += [f"{name} is not loaded" for name in LOADED_FOR_CLASSES if f"/{name}.framework/" not in headers]
    if not re.search(r"\bARM64\b.*\bEXECUTE\b", headers):
        faults.append("it is not an arm64 executable")
    if faults:
        sys.exit("\n".join(f"{binary}: {fault}" for fault in faults))
    print(f"{binary}: all {len(imports)} imports are bound where they belong")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["stubs", sdk_folder]:
            write_stubs(Path(sdk_folder))
        case ["check", binary_path]:
            check(binary_path)
        case ["source", package_name]:
            print(dict(dependencies())[package_name])
        case _:
            sys.exit(__doc__)
