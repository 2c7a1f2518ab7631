"""The OpenCL runtimes that tests can ask for, and where each is found."""

import glob
import os
from dataclasses import dataclass
from pathlib import Path

SYSTEM_VENDORS = Path("/etc/OpenCL/vendors")

# The start of each runtime's library name, as its .icd file gives it.
LIBRARIES = {
    "pocl": "libpocl",
    "oclgrind": "liboclgrind-rt-icd",
    "intel": "libintelocl",
    "pocl7": "libpocl",
    "rusticl": "libRusticlOpenCL",
    "nvidia": "libnvidia-opencl",
}
# A second PoCL cannot share the system's folder with the first.
NEVER_IN_SYSTEM = {"pocl7"}
# Oclgrind's package ships no .icd file.
UNREGISTERED = ("/usr/lib/oclgrind", "/usr/lib/*/oclgrind", "/usr/local/lib")


@dataclass(frozen=True)
class Runtime:
    name: str
    library: str
    # For --icd. It is the only file in its folder.
    icd: Path

    @property
    def env(self):
        """Variables under which a loader shows this runtime alone."""
        return {"OCL_ICD_VENDORS": f"{self.icd.parent}/",
                # Else rusticl has no device, here or through --icd.
                "RUSTICL_ENABLE": "llvmpipe"}


def variable(name):
    return f"CLDIVERGE_TEST_{name.upper()}"


def _candidates(name):
    given = os.environ.get(variable(name))
    if given and Path(given).is_file():
        return [Path(given).read_text().strip()]
    if given:
        icds = Path(given).glob("etc/OpenCL/vendors/*.icd")
        return [icd.read_text().strip() for icd in sorted(icds)]
    if name in NEVER_IN_SYSTEM:
        return []
    found = [icd.read_text().strip()
             for icd in sorted(SYSTEM_VENDORS.glob("*.icd"))]
    found += os.environ.get("OCL_ICD_FILENAMES", "").split(":")
    for folder in UNREGISTERED:
        found += glob.glob(f"{folder}/*-icd.so")
    return found


def find(name, scratch):
    """Returns the Runtime, with its .icd file under `scratch`, or None."""
    for library in _candidates(name):
        if Path(library).name.startswith(LIBRARIES[name]):
            icd = scratch / "vendors" / name / f"{name}.icd"
            icd.parent.mkdir(parents=True, exist_ok=True)
            icd.write_text(library + "\n")
            return Runtime(name, library, icd)
    return None
