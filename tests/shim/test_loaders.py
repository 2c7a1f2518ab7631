"""The application gets the loader that it would get without `record`."""

import shutil

import pytest

import harness
from harness import PYTHON, program
from recording import Capture, record_unnoticed

ON = {"runtime": "oclgrind"}
# A loader that gives its NUMBER as the count of platforms.
STUB = """
int clGetPlatformIDs(unsigned room, void *platforms, unsigned *count)
{ *count = NUMBER; return 0; }
"""
MODULE = """
int clGetPlatformIDs(unsigned, void *, unsigned *);
int platforms(void)
{ unsigned count; clGetPlatformIDs(0, 0, &count); return count; }
"""
OPENER = """
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    printf("loaded: %d\\n", !!dlsym(RTLD_DEFAULT, "clGetPlatformIDs"));
    while (*++argv) {
        void *loader = dlopen(*argv, RTLD_NOW);
        int (*find)(unsigned, void *, unsigned *) =
            dlsym(loader, "clGetPlatformIDs");
        unsigned count;
        find(0, 0, &count);
        printf("%u, %d\\n", count, !!dlsym(loader, "clSVMAlloc"));
    }
}
"""


def compiled(path, source, *options):
    path.parent.mkdir(exist_ok=True)
    code = path.parent / "source.c"
    code.write_text(source)
    harness.run(harness.need_command("cc"), "-D_GNU_SOURCE", "-o", path, code,
                *options, env={"LD_PRELOAD": None})
    return path


def stub(path, number):
    return compiled(path, STUB, "-shared", "-fPIC", f"-DNUMBER={number}",
                    f"-Wl,-soname,{path.name}")


def printed(tmp_path, *command, **options):
    """What the command prints, which is the same bare and recorded."""
    return record_unnoticed(tmp_path / "run.db", *command, **ON,
                            **options).result.stdout


def test_two_names_are_two_loaders(tmp_path):
    stub(tmp_path / "lib/libOpenCL.so", 7)
    stub(tmp_path / "lib/libOpenCL.so.1", 8)
    opener = compiled(tmp_path / "opener", OPENER, "-ldl")
    assert printed(tmp_path, opener, "libOpenCL.so", "libOpenCL.so.1", env={
        "LD_LIBRARY_PATH": tmp_path / "lib"
    }) == "loaded: 0\n7, 0\n8, 0\n"


def test_a_loader_that_a_script_adds(tmp_path):
    stub(tmp_path / "first/libOpenCL.so.1", 7)
    stub(tmp_path / "second/libOpenCL.so", 8)
    opener = compiled(tmp_path / "opener", OPENER, "-ldl")
    script = 'LD_LIBRARY_PATH=$LD_LIBRARY_PATH:second "$0" libOpenCL.so'
    assert printed(tmp_path, "sh", "-c", script, opener, cwd=tmp_path, env={
        "LD_LIBRARY_PATH": tmp_path / "first"}).endswith("8, 0\n")


def test_each_module_keeps_its_own_loader(tmp_path):
    modules = [
        compiled(tmp_path / f"{number}/module.so", MODULE, "-shared", "-fPIC",
                 stub(tmp_path / f"{number}/libOpenCL-{number}.so", number),
                 "-Wl,-rpath,$ORIGIN") for number in (7, 8)]
    script = ("import ctypes, sys\n"
              "print(*(ctypes.CDLL(m).platforms() for m in sys.argv[1:]))")
    assert printed(tmp_path, PYTHON, "-c", script, *modules) == "7 8\n"


def test_a_loader_without_layers_opened_by_its_path(tmp_path):
    loader = shutil.copy(program("libplain_loader.so"),
                         tmp_path / "libOpenCL.so.1")
    printed(tmp_path, program("dlopened"), loader, env={
        "PLAIN_LOADER_RUNTIME": harness.runtime("oclgrind").library})
    Capture(tmp_path / "run.db", "oclgrind").assert_faithful(1)


@pytest.mark.parametrize("statement", [
    "subprocess.run(command, env=own)",
    "os.waitpid(os.posix_spawn(command[0], command, own), 0)",
    "os.environ.clear(); os.environ.update(own); os.system(' '.join(command))",
    "os.execvp('env', ['env', '-i', 'OCL_ICD_VENDORS=' + vendors, *command])",
    "subprocess.run(['env', '-i', 'OCL_ICD_VENDORS=' + vendors, "
    "'LD_PRELOAD=libm.so.6', *command], env={})",
], ids=["subprocess", "spawn", "system", "env", "twice-with-a-preload"])
def test_a_child_with_a_cleared_environment(tmp_path, statement):
    script = ("import os, subprocess, sys\ncommand = sys.argv[1:]\n"
              "vendors = os.environ['OCL_ICD_VENDORS']\n"
              f"own = {{'OCL_ICD_VENDORS': vendors}}\n{statement}")
    harness.record(tmp_path / "mine.db", PYTHON, "-c", script,
                   program("dlopened"), "libOpenCL.so.1", on="oclgrind",
                   flags=["--sync"])
    capture = Capture(tmp_path / "mine.db", "oclgrind")
    assert capture.value("SELECT sync FROM run") == 1
    capture.assert_replays(1)


def test_another_tools_hook_for_dlsym_is_still_called(tmp_path):
    tool = compiled(tmp_path / "libtool.so", """
        #include <dlfcn.h>
        void *dlsym(void *handle, const char *name)
        {
            void *(*real)(void *, const char *) =
                dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
            if (!real)
                real = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.17");
            /* No strcmp: ASan comes here before its own is ready. */
            return name[0] == '?' ? (void *)real : real(handle, name);
        }""", "-shared", "-fPIC", "-ldl")
    application = compiled(tmp_path / "application", """
        #include <dlfcn.h>
        int main(void) { return dlsym(RTLD_DEFAULT, "?") ? 7 : 8; }
        """, tool, "-ldl")
    harness.run_recorded(tmp_path / "run.db", application, status=7)


def test_rtld_next_starts_after_the_caller(tmp_path):
    library = compiled(tmp_path / "libone_more.so", """
        #include <dlfcn.h>
        int ffs(int bits)
        { return 1 + ((int (*)(int))dlsym(RTLD_NEXT, "ffs"))(bits); }
        """, "-shared", "-fPIC", "-ldl")
    application = compiled(
        tmp_path / "application",
        "int ffs(int); int main(void) { return ffs(32); }", "-fno-builtin",
        library)
    harness.run_recorded(tmp_path / "run.db", application, status=7)
