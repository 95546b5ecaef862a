"""Tiny treebanks of our own, in the layouts of the real ones."""

import zipfile

from scripts.splits import MCTB_DOMAINS

from .samples import CHINESE, ENGLISH, FRENCH, SINICA, dependencies, rows, unmarked


def _write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding)


def _zip(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def _wrapped(trees):
    return unmarked(f"( {tree} )" for tree in trees)


def _malt(trees):
    sentences = (rows(dependencies([tree])) for tree in trees)
    return "\n".join("".join(f"{x[1]}\t{x[4]}\t{x[6]}\n" for x in words) for words in sentences)


def write_open_corpora(folder):
    listing = "# Splits\n## test2\n  * GENTLE_x_y\n"
    entities = dependencies(ENGLISH).replace("2\tdet\t_\t_", "2\tdet\t_\tEntity=(1-animal", 1)
    entities = entities.replace("3\tobj\t_\t_", "3\tobj\t_\tEntity=1)", 1)
    for part in ("train", "dev", "test"):
        listing += f"## {part}\n  * GUM_reddit_{part}\n"
        for name in (f"GUM_news_{part}", f"GUM_vlog_{part}"):
            listing += f"  * {name}\n"
            _write(folder / f"gum/const/{name}.ptb", unmarked(f"(ROOT {x})" for x in ENGLISH))
            _write(folder / f"gum/dep/{name}.conllu", entities)
        _write(folder / f"sequoia/ud/fr_sequoia-ud-{part}.conllu", dependencies(FRENCH))
    _write(folder / "gum/splits.md", listing)
    craft = folder / "craft/structural-annotation"
    for article in range(10):
        _write(craft / f"treebank/penn/{article}.tree", _wrapped(ENGLISH))
        _write(craft / f"dependency/conllu/{article}.conllu", dependencies(ENGLISH))
    numbers = ["0001", "0160", "0180"]
    _zip(
        folder / "nltk/treebank.zip",
        {f"t/combined/wsj_{n}.mrg": _wrapped(ENGLISH) for n in numbers},
    )
    _zip(
        folder / "nltk/dependency_treebank.zip", {f"d/wsj_{n}.dp": _malt(ENGLISH) for n in numbers}
    )
    lines = (f"#{i}:{i}.[{i}] {x}#。(PERIODCATEGORY)\r\n" for i, x in enumerate(SINICA * 10))
    _zip(folder / "nltk/sinica_treebank.zip", {"sinica_treebank/parsed": "".join(lines)})
    _write(folder / "sequoia/sequoia-corpus+fct.mrg_strict", _wrapped(FRENCH))
    surface = [tree.replace("(P sur) (NP=H", "(P=H sur) (NP") for tree in FRENCH]
    _write(folder / "sequoia/sud/all.conllu", dependencies(surface))


def write_mctb(folder):
    """The trees where the assets go, and dependencies as CoreNLP's command leaves them."""
    trees = CHINESE * 5
    for domain in MCTB_DOMAINS:
        name = f"mctb_{domain}.txt"
        _write(folder / "mctb/data/MCTB_zh" / name, unmarked(f"(TOP {x})" for x in trees))
        _write(folder / f"mctb-deps/{name}.conllx", dependencies(trees))


def write_licensed_corpora(folder):
    for section in ("00", "02", "22", "23"):
        name = f"wsj_{section}01"
        _write(folder / f"ptb/parsed/mrg/wsj/{section}/{name}.mrg", _wrapped(ENGLISH))
        _write(folder / f"ptb/parsed/prd/wsj/{section}/{name}.prd", "( (S (NP Owls) hoot))")
        _write(folder / f"ptb-deps/{name}.conllu", dependencies(ENGLISH))
    for number in ("001", "271", "301", "400", "1000"):
        body = "".join(f"<S ID={i}>\n{_wrapped([tree])}</S>\n" for i, tree in enumerate(CHINESE))
        text = f"<DOC>\n<DOCID>X (1)</DOCID>\n<BODY>\n{body}</BODY>\n</DOC>\n"
        _write(folder / f"ctb/data/bracketed/chtb_{number}.fid", text, "gb2312")
        _write(folder / f"ctb-deps/chtb_{number}.conllu", dependencies(CHINESE))
    featured = _wrapped(FRENCH).replace("(NC ", "(NC##lem=a-b|g=m## ")
    _write(folder / "ftb/gold/ptb/test/test.French.gold.ptb", featured)
    _write(folder / "ftb/gold/conll/test/test.French.gold.conll", dependencies(FRENCH))
