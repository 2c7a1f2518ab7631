"""--expect, with files as people save them."""

import gzip
import io
import pickle

import numpy as np
import pytest

from harness import assert_identical, assert_trouble, cldiverge, replay
from kernels import record_kernel

RESULT = np.array([1.5, -2.25, 1000.125, 0.1, 0, 7], np.float32)
LINES = "1.5\n-2.25\n1000.125\n0.1\n0\n7\n"


def npy(array, save=np.save):
    out = io.BytesIO()
    save(out, array)
    return out.getvalue()


@pytest.fixture(scope="module")
def capture(tmp_path_factory):
    return record_kernel(
        tmp_path_factory.mktemp("expect"),
        "kernel void k(global float *out, global uchar *counts) {\n"
        "    out[get_global_id(0)] *= -1; }",
        -RESULT, np.array([1, 2, 3], np.uint8))


def expecting(folder, name, content, argument="out"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return "--expect", f"{argument}={path}"


FITTING = {
    "plain.txt": LINES,
    "windows.csv": "\ufeffresult\r\n\r\n" + LINES.replace("\n", "\r\n"),
    "utf16.txt": LINES.encode("utf-16"),
    "columns.csv": "# made by hand\nx,y\n1.5,-2.25\n1000.125,0.1\n0,7\n",
    "german.csv": "x;y\n1,5;-2,25\n1.000,125;0,1\n0;7\n",
    "commas.csv": LINES.replace(".", ","),
    "quoted.csv": '"1,5","-2,25"\n"1000,125","0,1"\n"0","7"\n',
    "pandas.csv": ",out\n" + "".join(
        f"{row},{line}\n" for row, line in enumerate(LINES.split())),
    "unnamed.csv": ",0,1\n0,1.5,-2.25\n1,1000.125,0.1\n2,0,7\n",
    "listed.txt": "1.500, -2.250,\n1000.125, 0.100,\n0.000, 7.000,\n",
    "printed": "[1.5 -2.25 1.000125e+03\n 1e-1 -0. 7.]",
    "memory.bin": RESULT.tobytes(),
    "single.npy": npy(RESULT.reshape(2, 3)),
    "wide.npy": npy(np.array(LINES.split(), ">f8")),
    "complex.npy": npy(RESULT.view(np.complex64)),
    "records.npy": npy(RESULT.view([("x", "f4"), ("y", "f4")])),
}


@pytest.mark.parametrize("name", FITTING)
def test_fitting_files(tmp_path, capture, name):
    assert_identical(
        replay(capture, *expecting(tmp_path, name, FITTING[name])))


UNFIT = {
    "short.txt": (LINES[:-2], "has 5 values, but the argument has 6"),
    "typo.csv": (LINES.replace("\n0.1", "\nO.1"), "line 4: 'O.1'"),
    "first.csv": (LINES.replace("1.5", "N/A"), "line 1, whose 'N/A'"),
    "labels.csv": ("a,1\nb,2\n", "line 2: 'b'"),
    "owed.csv": (LINES.replace("-2.25", "(2.25)"), "line 2: '(2.25)'"),
    "three.csv": ("1,5;2,5;3,5\n", "has 3 values"),
    "thousands.csv": ("1,234\n" * 6, "ambiguous"),
    "numbered.csv": ("".join(f"{row},5\n" for row in range(6)), "ambiguous"),
    "doubles.bin": (RESULT.astype(float).tobytes(), "48 bytes"),
    "empty.txt": ("", "empty"),
    "cut.npy": (npy(RESULT)[:-1], "promises 6"),
    "fortran.npy": (npy(RESULT.reshape(2, 3).T), "Fortran"),
    "words.npy": (npy(np.array(["a"] * 6)), "<U1"),
    "saved.npz": (npy(RESULT, np.savez), "an .npz"),
    "packed": (npy(RESULT, np.savez_compressed), "an .npz"),
    "lines.txt.gz": (gzip.compress(LINES.encode()), "gzip"),
    "array.pkl": (pickle.dumps(RESULT, 4), "pickle"),
    "old.pkl": (pickle.dumps(RESULT, 2), "pickle"),
    # As long as the argument, so that it would pass for its bytes.
    "small.h5": (b"\x89HDF\r\n\x1a\n".ljust(24, b"\0"), "HDF5"),
}


@pytest.mark.parametrize("name", UNFIT)
def test_unfit_files(tmp_path, capture, name):
    content, cause = UNFIT[name]
    option = expecting(tmp_path, name, content)
    assert_trouble(cldiverge("replay", capture, *option, status=2), name,
                   cause)


def test_the_file_is_the_reference(tmp_path, capture):
    option = expecting(tmp_path, "host.txt", LINES.replace("7", "8"), 0)
    found = replay(capture, *option, status=1)["first_divergence"]
    assert (found["differing"], found["first_index"]) == (1, 5)
    assert (found["first"]["reference"], found["first"]["other"]) == (8, 7)
    assert replay(capture, *option, "--abs", 1)["summary"]["close"] == 1


@pytest.mark.parametrize("value", ["256", "-1", "2.5"])
def test_integers_are_never_rounded(tmp_path, capture, value):
    option = expecting(tmp_path, "counts.txt", f"1 {value} 3", "counts")
    assert_trouble(cldiverge("replay", capture, *option, status=2), value,
                   "uchar")
