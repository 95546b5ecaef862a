import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len

from spacy_headedness import Tree
from spacy_headedness.drawing import latex

from ..samples import CAT, CHINESE, ENGLISH, FIGS, OWLS, dependencies

HOSTILE = "(NP (<i> <b>) (CC &) (NN &amp;) (NN <script>document.title='x'</script>) (NN a\x1b))"
WORDS = ["<b>", "&", "&amp;", "<script>document.title='x'</script>", "a\ufffd"]


def test_the_terminal_marks_the_head_path(cli, save):
    assert cli("show", save(OWLS)).out.splitlines()[:4] == [
        "# 1",
        "S ┬─ NP ━━ NNS=H ··· Owls",
        "  ┝━ VP=H ━━ VBP=H · hoot",
        "  └─ . ············· .",
    ]


def test_chinese_labels_and_words_are_aligned(cli, save):
    lines = cli("show", save(CHINESE[0].replace("VP", "動詞"))).out.splitlines()[1:5]
    assert len({cell_len(line.rpartition(" ")[0]) for line in lines}) == 1
    assert cell_len(lines[1].partition("┬")[0]) == cell_len(lines[3].partition("┕")[0])


def test_words_stay_text_in_svg(cli, save, tmp_path):
    cli("show", save(HOSTILE + CAT), "-o", tmp_path / "a.svg")
    for svg in ((tmp_path / "a.svg").read_text(), Tree.from_brackets(HOSTILE)._repr_svg_()):
        bold = [x.text for x in ElementTree.fromstring(svg).iter() if x.get("font-weight")]
        assert bold[:5] == WORDS


def test_differences_from_gold_and_the_least_confident_first(cli, save, tmp_path):
    unsure = "(NP (NNP Zq) (DT=H Vx) (NNP Wk) (YY Jb))"
    trees = [ENGLISH[1], ENGLISH[0].replace("(IN on) (NP=H", "(IN=H on) (NP"), unsure]
    path = save("".join(trees))
    for gold in (["--gold"], ["--deps", save(dependencies(trees), "deps")]):
        shown = cli("show", path, *gold, "--only-differences", "--least-confident").out
        assert re.findall(r"# (\d)", shown) == ["3", "2"]
        assert "IN=?" in shown


@pytest.mark.parametrize("words", [3, 150])
def test_the_arcs_fill_their_picture_and_end_at_their_words(cli, save, tmp_path, words):
    cli("show", save(f"(NP {'(NN a)' * words})"), "--finder", "collins", "-o", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text()
    arcs = re.findall(r'class="displacy-arc".*? d="M\S+ \S+ (\S+),(\S+) ', page)
    assert len(arcs) == words - 1
    assert 0 < min(float(top) for _, top in arcs) < 20
    head = float(re.findall(r'class="displacy-word".*? x="(\S+)"', page)[-1])
    assert all(abs(float(end) - head) < 40 for end, _ in arcs)


def test_the_page_in_a_browser(cli, save, tmp_path):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser:
        pytest.skip("needs chromium on the PATH")
    page = tmp_path / "page.html"
    cli("show", save(HOSTILE + CAT + FIGS), "--against", "collins", "-o", page)
    assert not re.search(r"(src|href)=\"[^#]", page.read_text())
    probe = """<script>
    const count = selector => document.querySelectorAll(selector).length;
    const boxes = [...document.querySelectorAll("section:nth-of-type(2) .pictures > div")]
        .map(box => box.getBoundingClientRect());
    document.body.textContent = "REPORT " + [
        document.title, count("section"), count("section i, svg b, section script"),
        count("section:nth-of-type(2) .differs"), count("section:nth-of-type(2) .displacy-arrow"),
        boxes[0].right <= boxes[1].left].join("|");
    </script>"""
    page.write_text(page.read_text() + probe)
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync dump-dom window-size=1600,900"
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [browser, *(f"--{x}" for x in flags.split()), f"--user-data-dir={tmp_path / 'user'}"]
    dom = subprocess.run([*command, page.as_uri()], capture_output=True, text=True, timeout=90)
    assert "REPORT Headed trees|3|0|1|6|true" in dom.stdout


TEX_SIGNS = r"(NP (SYM \input{x}) (CC &) ($ $) (CD 50%) (NN a=b,c) (NN #_^^5c~) (-RRB- ]) (: --))"


def test_latex_has_heavy_lines_to_the_heads_and_escapes_the_words(cli, save, tmp_path):
    cli("show", save(OWLS + TEX_SIGNS), "-o", tmp_path / "a.tex")
    owls, signs = re.findall(r"(?s)begin\{forest}(.*?)\\end", (tmp_path / "a.tex").read_text())
    assert re.findall(r"\{\{(\w+)}}, edge=\{line width", owls) == ["NNS", "VP", "VBP"]
    assert re.findall(r"\[\{\{(\S+)}}, tier=word", signs) == [
        r"\textbackslash{}input\{x\}",
        *(r"\&", r"\$", r"50\%", "a=b,c"),
        r"\#\_\textasciicircum{}\textasciicircum{}5c\textasciitilde{}",
        *("]", "-{}-"),
    ]


def test_latex_leaves_an_empty_wrapper_out_and_names_the_engine_for_other_scripts(
    cli, save, tmp_path
):
    assert not cli("show", save(f"( {OWLS})(NN α≥é)"), "-o", tmp_path / "a.tex").err.count("LaTeX")
    assert re.findall(r"(?m)^\[\{\{(.*?)}}", (tmp_path / "a.tex").read_text()) == ["S", "NN"]
    for word in ["猫", "λόγος", "🙂"]:
        assert "XeLaTeX" in cli("show", save(f"(NN {word})"), "-o", tmp_path / "a.tex").err
        assert word in (tmp_path / "a.tex").read_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, with forest")
@pytest.mark.parametrize("name", ["trees", "paper"])
def test_latex_compiles_alone_and_inside_a_paper(cli, save, tmp_path, name):
    letters = "(NP (`` «) (NN það) (NN ząb))" if name == "trees" else ""
    signs = "".join(f"(SYM {sign}-1)" for sign in latex._MATH)
    path = save(f"{OWLS}{TEX_SIGNS}{letters}( (NP {signs}) (. .))")
    cli("show", path, "--against", "collins", "-o", tmp_path / "trees.tex")
    paper = r"\documentclass{article}\usepackage{forest}\begin{document}\input{trees}\end{document}"
    save(paper, "paper.tex")
    command = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=nonstopmode", name]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
