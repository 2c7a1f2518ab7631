"""The help, and all that is made from it, agree with the command."""

import re

import pytest

from harness import CLDIVERGE, SOURCE, cldiverge, need_command, run

PACKAGING = SOURCE / "packaging"
OPTION = re.compile(r"^ {2,6}(?:-\w, )?(--[\w-]+)", re.M)


@pytest.fixture(scope="module")
def helps():
    names = re.findall(r"^  (\w+)  ", cldiverge("--help").stdout, re.M)
    return {name: cldiverge(name, "--help", leaks=False).stdout
            for name in names}


def test_each_help_ends_with_examples(helps):
    for name, text in helps.items():
        examples = re.split(r"^Examples?:$", text, flags=re.M)[1]
        assert f"cldiverge {name}" in examples


def test_every_option_in_a_table_is_in_a_help(helps):
    in_tables = {f"--{name}" for path in SOURCE.glob("tools/**/*.[ch]")
                 for name in re.findall(r'{"([\w-]+)", \w+_argument',
                                        path.read_text())}
    assert in_tables == set(OPTION.findall("".join(helps.values())))


def test_the_reference_is_up_to_date():
    made = run("sh", PACKAGING / "manual.sh", CLDIVERGE, "markdown").stdout
    assert made == (SOURCE / "docs" / "commands.md").read_text(), (
        "run `make reference`")


def words_of(text):
    return set(text.lower().replace(":", " ").split())


def test_man_pages_have_every_word_of_the_help(helps, tmp_path):
    run("sh", PACKAGING / "manual.sh", CLDIVERGE, "man", tmp_path)
    overview = (tmp_path / "cldiverge.1").read_text()
    for name, text in helps.items():
        assert f".BR \\%cldiverge\\-{name} (1)" in overview
        page = run(need_command("groff"), "-ww", "-man", "-Tascii", "-P-cbou",
                   "-rLL=999n", tmp_path / f"cldiverge-{name}.1")
        assert not page.stderr
        assert words_of(text) - words_of(page.stdout) <= {"usage", "example"}


def complete(*words):
    script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
              '_cldiverge; echo "${COMPREPLY[*]}"')
    return run("bash", "-c", script, PACKAGING / "cldiverge.bash", CLDIVERGE,
               *words).stdout.split()


def test_completion_knows_every_command_and_option(helps):
    assert complete("") == list(helps)
    for name, text in helps.items():
        assert complete(name, "--") == ["--help", *OPTION.findall(text)]


@pytest.mark.parametrize("words, offers", [
    (["--v"], ["--version"]),
    (["replay", "--as", ""], ["debugger", "profiler"]),
    (["replay", "--as", "=", "p"], ["profiler"]),
    (["replay", "--ulp", "-"], []),
    (["record", "-o", "run.db", "--li"], ["--light"]),
    (["record", "-o", "run.db", "--", "compge"], ["compgen"]),
    (["record", "--light", "compge"], ["compgen"]),
    (["record", "./app", "--li"], []),
])
def test_completion(words, offers):
    assert complete(*words) == offers


def anchors_of(page):
    return [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", page.read_text(), re.M)]


def test_links_lead_somewhere_and_reach_every_page():
    pages = {*SOURCE.glob("*.md"), *SOURCE.glob("docs/**/*.md")}
    reached = {SOURCE / "README.md"}
    for page in pages:
        prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.S)
        for path, anchor in re.findall(r"]\(([^:#)]*)#?([^:)]*)\)", prose):
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), page
            assert not anchor or anchor in anchors_of(target), page
            reached.add(target)
    assert pages <= reached


@pytest.mark.parametrize("page", [
    "CONTRIBUTING.md", "docs/architecture.md", "docs/glossary.md",
    "docs/testing.md"])
def test_the_guides_name_only_what_exists(page):
    text = (SOURCE / page).read_text()
    tops = ("lib", "replay", "analysis", "tools", "shim")
    code = "".join(path.read_text() for top in tops
                   for path in (SOURCE / top).rglob("*.[ch]"))
    paths = re.findall(rf"`((?:{'|'.join(tops)}|tests|docs|scripts)/"
                       r"[a-z\d_./]+)`", text)
    assert paths
    assert [path for path in paths if not (SOURCE / path).exists()] == []
    assert [call for call in re.findall(r"`(\w+\()\)`", text)
            if call not in code] == []


def test_the_package_has_this_version():
    version = cldiverge("--version").stdout.split()[1]
    changelog = (SOURCE / "debian" / "changelog").read_text()
    assert changelog.startswith(f"cldiverge ({version}) ")
