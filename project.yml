title: "Learning constituent headedness"
description: >
  Reproduces the three experiments and the transfer study of Qi, Chen, Lim, Pan and Park,
  and rebuilds the bundled models. Tables are written to `work/results` as JSON and
  Markdown. Variables go after the folder: `spacy project run all . --vars.corpora FOLDER`.

vars:
  # What the steps prepare, train and heads work on: one treebank or several. Besides these
  # six, there are mctb, ptb and ctb.
  treebank: "gum craft wsj sinica sequoia-ud sequoia-sud"
  # The open corpora: where `spacy project assets` puts them, or your own copy.
  corpora: "assets/corpora"
  # 0 accepts open corpora whose checksums differ from the pinned releases.
  verify: 1
  # A folder with CoreNLP's dependencies for MCTB's trees. Without one, zh_sd makes them.
  mctb_deps: ""
  # Licensed treebanks as they came, and the dependencies made for them (docs/guide/paper.md).
  ptb: "assets/licensed/ptb"
  ptb_deps: "assets/licensed/ptb-deps"
  ptb_split: "ptb"
  ctb: "assets/licensed/ctb"
  ctb_deps: "assets/licensed/ctb-deps"
  ftb: "assets/licensed/ftb"
  # Where data, models and tables are written, and where the rebuilt bundled models go.
  work: "work"
  bundle: "spacy_headedness/data/models"
  gaps: "spacy_headedness/data/gaps"
  # Unless 0, the run is a trial: finders train for this many steps, and the tables say so.
  # A parser with a config below goes by the max_epochs of that config instead.
  steps: 0
  # How many parsers experiment 2 trains on each side.
  seeds: 3
  # 0 trains the BERT classifier, and the parsers on MCTB, on a GPU.
  gpu: -1
  # The configs of the models that need torch.
  bert: "configs/bert.cfg"
  bert_cpu: "configs/bert_cpu.cfg"
  arcs_bert: "configs/arcs_bert.cfg"
  probe: "configs/probe.cfg"
  parser: "configs/parser_small.cfg"
  parser_en: "configs/parser_en.cfg"
  parser_zh: "configs/parser_zh.cfg"
  parser_mctb: "configs/parser_mctb.cfg"
  parser_fr: "configs/parser_fr.cfg"
  # The parsers for MCTB and for French read the first layers of these encoders.
  encoder_zh: "google-bert/bert-base-chinese"
  encoder_layers: 8
  encoder_fr: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
  encoder_fr_layers: 4
  # The assets below take MASC's trees from here, file by file.
  masc_url: "https://raw.githubusercontent.com/lyonssp/cunning-linguist/master/src/main/resources/Propbank"

workflows:
  # Experiments 1 and 3 on vars.treebank. These three workflows need no torch.
  treebank: [prepare, train, heads]
  transfer: [prepare, train, transfer-open, adaptation]
  all: [prepare, train, heads, transfer-open, adaptation, package]
  # The paper's Chinese half, on MCTB.
  mctb: [train-mctb, heads-mctb]
  mctb-bert: [train-mctb, bert-mctb, heads-mctb]
  mctb-parsing: [labels-mctb, parse-mctb]
  mctb-transfer: [labels-mctb, transfer-mctb]
  # The paper's own settings, on your licensed copies. See also the commands ptb and ctb.
  ptb-bert: [bert-ptb, ptb]
  ctb-bert: [bert-ctb, ctb]
  transfer-licensed: [bert-ptb, bert-ctb, transfer-paper]
  parsing-licensed: [bert-ptb, bert-ctb, parse-licensed]
  # Slow runs of the paper's experiments on open data.
  parsing: [prepare, parse-gum]
  bert: [prepare, train, bert-sinica, heads]
  # The bundled models. Run en-mini before en-ud, which learns from it and from its teacher.
  models: [en-clear, genres]
  zh-sd: [build-zh-sd, domains]
  en-mini: [fetch-encoders, train-teacher, distil-en-mini, bundle-en-mini, calibrate]
  en-ud: [train-en-ud, bundle-en-ud, calibrate]
  # Beyond the paper. See also the commands spancat and french.
  raw-text: [score-anchors, score-sentences]
  arcs: [prepare, train-arcs, score-arcs]
  arcs-bert: [prepare, train-arcs, train-arcs-bert, score-arcs]
  probe: [prepare, train-probe, score-probe]

# `scripts prepare` and `scripts train` take any treebanks, and print each `spacy-headedness
# prepare` and `spacy train` that they run. A model is kept if its data, its config and the
# package's code are unchanged. *name repeats the line that is marked &name.
commands:
  # ---- Experiments 1 and 3, on any treebank

  - name: prepare
    help: "Split vars.treebank, and induce its gold heads"
    script:
      - python -m scripts prepare ${vars.treebank} --corpora "${vars.corpora}" --verify ${vars.verify}
        --mctb-deps "${vars.mctb_deps}" --ctb "${vars.ctb}" --ctb-deps "${vars.ctb_deps}"
        --ptb "${vars.ptb}" --ptb-deps "${vars.ptb_deps}" --ptb-split ${vars.ptb_split} --work "${vars.work}"
    outputs: ["${vars.work}/corpus"]

  - name: train
    help: "Train labels.cfg and context.cfg on vars.treebank"
    script:
      - python -m scripts train ${vars.treebank} --config configs/labels.cfg --config configs/context.cfg
        --steps ${vars.steps} --work "${vars.work}"

  - name: heads
    help: "Write the tables of experiments 1 and 3 for vars.treebank"
    script:
      - python -m scripts heads ${vars.treebank} --work "${vars.work}"

  # ---- The rest of the paper, on open corpora

  - name: transfer-open
    help: "Transfer to Sequoia and Sinica through label maps, and compare conventions"
    script:
      - python -m scripts transfer open --work "${vars.work}"

  - name: adaptation
    help: "Adapt en_ud to French from 10, 50 and 200 sentences"
    script:
      - python -m scripts adaptation --steps ${vars.steps} --work "${vars.work}"
    deps: ["${vars.work}/corpus/sequoia-ud", "${vars.work}/corpus/sequoia-sud"]
    outputs: ["${vars.work}/results/adaptation.json"]

  - name: package
    help: "Build installable packages of the French and Sinica models"
    script:
      - python -m spacy package "${vars.work}/models/sequoia-ud/context/model-best" "${vars.work}/packages"
        --name heads_sequoia --version 0.1.0 --build sdist,wheel --force
      - python -m spacy package "${vars.work}/models/sinica/context/model-best" "${vars.work}/packages"
        --name heads_sinica --version 0.1.0 --build sdist,wheel --force
    deps: ["${vars.work}/models/sequoia-ud/context", "${vars.work}/models/sinica/context"]
    outputs: ["${vars.work}/packages"]

  - name: parse-gum
    help: "Experiment 2 on GUM, with a small encoder"
    script:
      - python -m scripts parsing gum --finder en_ud --config "${vars.parser}" --seeds ${vars.seeds}
        --work "${vars.work}"

  - name: bert-sinica
    help: "Train the paper's classifier on Sinica, cut down for a CPU"
    script:
      - python -m scripts train sinica --config "${vars.bert_cpu}" --name bert --gpu ${vars.gpu}
        --steps ${vars.steps} --work "${vars.work}"

  # ---- The paper's Chinese half, on MCTB

  - name: train-mctb
    help: "Prepare MCTB, and train labels.cfg and context.cfg on it"
    script:
      - &prepare-mctb
        python -m scripts prepare mctb --mctb-deps "${vars.mctb_deps}"
        --corpora "${vars.corpora}" --verify ${vars.verify} --work "${vars.work}"
      - python -m scripts train mctb --config configs/labels.cfg --config configs/context.cfg
        --steps ${vars.steps} --work "${vars.work}"

  - name: labels-mctb
    help: "The same with labels.cfg alone"
    script:
      - *prepare-mctb
      - python -m scripts train mctb --config configs/labels.cfg --steps ${vars.steps} --work "${vars.work}"

  - name: bert-mctb
    help: "Train the paper's classifier on MCTB"
    script:
      - python -m scripts train mctb --config "${vars.bert}" --name bert --gpu ${vars.gpu}
        --steps ${vars.steps} --work "${vars.work}"

  - name: heads-mctb
    help: "Experiments 1 and 3 on MCTB, and the overlap of its two binarized training sets"
    script:
      - python -m scripts heads mctb --work "${vars.work}"
      - python -m scripts overlap mctb --work "${vars.work}"

  - name: parse-mctb
    help: "Experiment 2 on MCTB, over the first layers of the paper's Chinese encoder"
    script:
      - python -m scripts cut-encoder "${vars.encoder_zh}" "${vars.work}/encoders/zh" --layers ${vars.encoder_layers}
      - python -m scripts parsing mctb --config "${vars.parser_mctb}" --encoder "${vars.work}/encoders/zh"
        --recipe labels --seeds ${vars.seeds} --gpu ${vars.gpu} --work "${vars.work}"

  - name: transfer-mctb
    help: "Open counterparts of the paper's three transfer settings"
    script:
      - python -m scripts prepare gum sinica sequoia-sud --corpora "${vars.corpora}" --verify ${vars.verify}
        --work "${vars.work}"
      - python -m scripts train gum --config configs/labels.cfg --steps ${vars.steps} --work "${vars.work}"
      - python -m scripts transfer mctb --work "${vars.work}"

  # ---- The paper on your licensed treebanks

  - name: ptb
    help: "Experiments 1 and 3 on your copy of the PTB"
    script:
      - &prepare-ptb
        python -m scripts prepare ptb --ptb "${vars.ptb}" --ptb-deps "${vars.ptb_deps}" --ptb-split ${vars.ptb_split}
        --work "${vars.work}"
      - python -m scripts train ptb --config configs/labels.cfg --config configs/context.cfg
        --steps ${vars.steps} --work "${vars.work}"
      - python -m scripts heads ptb --work "${vars.work}"

  - name: ctb
    help: "Experiments 1 and 3 on your copy of the CTB"
    script:
      - &prepare-ctb
        python -m scripts prepare ctb --ctb "${vars.ctb}" --ctb-deps "${vars.ctb_deps}" --work "${vars.work}"
      - python -m scripts train ctb --config configs/labels.cfg --config configs/context.cfg
        --steps ${vars.steps} --work "${vars.work}"
      - python -m scripts heads ctb --work "${vars.work}"

  - name: bert-ptb
    help: "Train the paper's classifier on the PTB"
    script:
      - *prepare-ptb
      - python -m scripts train ptb --config "${vars.bert}" --name bert --gpu ${vars.gpu}
        --steps ${vars.steps} --work "${vars.work}"

  - name: bert-ctb
    help: "Train the paper's classifier on the CTB"
    script:
      - *prepare-ctb
      - python -m scripts train ctb --config "${vars.bert}" --name bert --gpu ${vars.gpu}
        --steps ${vars.steps} --work "${vars.work}"

  - name: parse-licensed
    help: "Experiment 2 on the PTB and the CTB, with the paper's encoders, on a GPU"
    script:
      - python -m scripts parsing ptb --config "${vars.parser_en}" --seeds ${vars.seeds} --work "${vars.work}"
      - python -m scripts parsing ctb --config "${vars.parser_zh}" --seeds ${vars.seeds} --work "${vars.work}"

  - name: transfer-paper
    help: "The paper's three transfer settings"
    script:
      - python -m scripts prepare ftb sinica --ftb "${vars.ftb}" --corpora "${vars.corpora}" --verify ${vars.verify}
        --work "${vars.work}"
      - python -m scripts transfer paper --work "${vars.work}"

  # ---- The bundled finders

  - name: en-clear
    help: "Train en_clear, and put it into the package with its card"
    script:
      - python -m scripts prepare craft --corpora "${vars.corpora}" --verify ${vars.verify} --work "${vars.work}"
      - python -m scripts train craft --config configs/en_clear.cfg --steps ${vars.steps} --work "${vars.work}"
      - python -m scripts en-clear "${vars.bundle}" --work "${vars.work}"

  - name: en-morphology
    help: "Learn the lemmas and features of GUM and EWT, and put them into the package with their card"
    script:
      - python -m scripts en-morphology "${vars.bundle}" --corpora "${vars.corpora}" --verify ${vars.verify}
        --work "${vars.work}"

  - name: genres
    help: "Score the recipe of en_ud on GUM genres that are left out of training"
    script:
      - python -m scripts genres --corpora "${vars.corpora}" --steps ${vars.steps} --work "${vars.work}"
    outputs: ["${vars.work}/results/genres.json"]

  - name: build-zh-sd
    help: "Train zh_sd, and put it into the package with its card (needs vars.mctb_deps)"
    script:
      - *prepare-mctb
      - python -m scripts zh-sd "${vars.bundle}" --steps ${vars.steps} --work "${vars.work}"

  - name: domains
    help: "Score the recipe of zh_sd on each domain of MCTB, left out of training"
    script:
      - python -m scripts domains --steps ${vars.steps} --work "${vars.work}"
    deps: ["${vars.work}/corpus/mctb", "configs/zh_sd_heads.cfg", "configs/zh_sd.cfg"]
    outputs: ["${vars.work}/results/domains.json"]

  - name: train-en-ud
    help: "Let the teacher of en_mini give dependencies to its text, and train en_ud on them"
    script:
      - python -m scripts.en_ud teacher "${vars.work}" --steps ${vars.steps}
      - python -m scripts.en_ud train "${vars.work}" configs/en_ud.cfg --parser "${vars.bundle}/en_mini"
        --corpora "${vars.corpora}" --verify ${vars.verify} --steps ${vars.steps}
    deps: ["${vars.work}/en_mini/parsed.jsonl.gz", "${vars.bundle}/en_mini", "configs/en_ud.cfg"]
    outputs: ["${vars.work}/en_ud/trained.msgpack"]

  - name: bundle-en-ud
    help: "Put en_ud into the package, with its card"
    script:
      - python -m scripts.en_ud bundle "${vars.work}" "${vars.bundle}" --parser "${vars.bundle}/en_mini"
        --corpora "${vars.corpora}" --verify ${vars.verify} --steps ${vars.steps}
    deps: ["${vars.work}/en_ud/trained.msgpack"]

  - name: calibrate
    help: "Fit the confidences of en_mini and en_ud on GUM dev, and score them"
    script:
      - python -m scripts.confidence "${vars.work}" "${vars.bundle}"
        --corpora "${vars.corpora}" --verify ${vars.verify} --steps ${vars.steps}

  - name: en-words
    help: "Build the word vectors that en_ud reads (needs en_core_web_lg and wordfreq)"
    script:
      - python -m scripts.en_ud vectors "${vars.work}/en_words.npz" --corpora "${vars.corpora}" --verify ${vars.verify}
    outputs: ["${vars.work}/en_words.npz"]

  - name: build-gaps
    help: "Learn the gap finder from the traces of CRAFT and MASC, and put it into the package"
    script:
      - python -m scripts.gap_finder build "${vars.gaps}" --corpora "${vars.corpora}" --verify ${vars.verify}

  # ---- The bundled parser

  - name: fetch-encoders
    help: "Fetch the encoders of en_mini and its teacher (needs en_core_web_trf)"
    script:
      - python -m scripts.en_mini encoders "${vars.work}/en_mini"
    outputs: ["${vars.work}/en_mini/teacher-encoder", "${vars.work}/en_mini/student-encoder"]

  - name: train-teacher
    help: "Tune a parser on the large encoder, and let it parse EWT and the raw text"
    script:
      - python -m scripts.en_mini gather "${vars.work}/en_mini" --corpora "${vars.corpora}" --verify ${vars.verify}
      - python -m scripts.en_mini states "${vars.work}/en_mini"
      - python -m scripts.en_mini teacher "${vars.work}/en_mini" --steps ${vars.steps}
      - python -m scripts.en_mini vectors "${vars.work}/en_mini"
      - python -m scripts.en_mini silver "${vars.work}/en_mini"
    deps: ["${vars.work}/en_mini/teacher-encoder"]
    outputs: ["${vars.work}/en_mini/teacher.pt", "${vars.work}/en_mini/parsed.jsonl.gz"]

  - name: distil-en-mini
    help: "Distil the teacher into a small benepar model"
    script:
      - python -m scripts.en_mini student "${vars.work}/en_mini" --steps ${vars.steps}
    deps: ["${vars.work}/en_mini/teacher.pt", "${vars.work}/en_mini/parsed.jsonl.gz"]
    outputs: ["${vars.work}/en_mini/student"]

  - name: bundle-en-mini
    help: "Export it into the package, with its card"
    script:
      - python -m scripts.en_mini bundle "${vars.work}/en_mini" "${vars.bundle}"
        --corpora "${vars.corpora}" --verify ${vars.verify} --steps ${vars.steps}
    deps: ["${vars.work}/en_mini/student"]

  # ---- Beyond the paper

  - name: score-anchors
    help: "Score anchors on GUM's entity mentions, from raw text (needs en_core_web_sm)"
    script:
      - python -m scripts anchors --corpora "${vars.corpora}" --work "${vars.work}"

  - name: score-sentences
    help: "Score sentence splitting on GUM's text, wrapped and unwrapped"
    script:
      - python -m scripts sentences --corpora "${vars.corpora}" --work "${vars.work}"

  - name: score-enhanced
    help: "Score enhanced UD on GUM and EWT"
    script:
      - python -m scripts enhanced --corpora "${vars.corpora}" --verify ${vars.verify} --work "${vars.work}"

  - name: score-gaps
    help: "Score the gap finder on the traces of CRAFT's test split, which it is not shown"
    script:
      - python -m scripts.gap_finder score --corpora "${vars.corpora}" --verify ${vars.verify} --work "${vars.work}"

  - name: spancat
    help: "Type GUM's entity mentions with spaCy's usual reducer and with head_reducer"
    script:
      - python -m scripts mentions --corpora "${vars.corpora}" --work "${vars.work}"
      - python -m scripts train gum-mentions --config configs/span_types_mean_max.cfg --name mean_max --seeds 3
        --steps ${vars.steps} --work "${vars.work}"
      - python -m scripts train gum-mentions --config configs/span_types.cfg --name head --seeds 3
        --steps ${vars.steps} --work "${vars.work}"
      - python -m scripts spancat mean_max head --seeds 3 --work "${vars.work}"
    deps: ["configs/span_types_mean_max.cfg", "configs/span_types.cfg"]
    outputs: ["${vars.work}/results/spancat.json"]

  - name: french
    help: "Learn French heads from UD and a parser's trees, and from gold trees for comparison"
    script:
      - python -m scripts prepare sequoia-ud --corpora "${vars.corpora}" --verify ${vars.verify} --work "${vars.work}"
      - python -m scripts cut-encoder "${vars.encoder_fr}" "${vars.work}/encoders/fr" --layers ${vars.encoder_fr_layers}
      - python -m spacy_headedness train-parser "${vars.work}/splits/sequoia-ud/train.mrg" "${vars.work}/splits/sequoia-ud/dev.mrg"
        --config "${vars.parser_fr}" --encoder "${vars.work}/encoders/fr" --output "${vars.work}/models/sequoia-ud/parser"
      - python -m scripts parse-french --work "${vars.work}"
      - python -m scripts train sequoia-parsed sequoia-ud --config configs/context.cfg
        --steps ${vars.steps} --work "${vars.work}"
      - python -m scripts french --work "${vars.work}"

  - name: train-arcs
    help: "Train the whole-sentence converters on GUM"
    script:
      - python -m scripts train gum --config configs/arcs_selection.cfg --config configs/arcs_margin.cfg --config configs/arcs_plain.cfg
        --steps ${vars.steps} --work "${vars.work}"

  - name: train-arcs-bert
    help: "Train the whole-sentence converter over a frozen BERT"
    script:
      - python -m scripts train gum --config "${vars.arcs_bert}" --name arcs_bert
        --steps ${vars.steps} --work "${vars.work}"

  - name: score-arcs
    help: "Compare them with the converter of en_ud"
    script:
      - python -m scripts arcs --work "${vars.work}"

  - name: train-probe
    help: "Train the structural probes on GUM, and the model of labels to compare them with"
    script:
      - python -m scripts train gum --config "${vars.probe}" --name probe --steps ${vars.steps} --work "${vars.work}"
      - python -m scripts train gum --config configs/labels.cfg --steps ${vars.steps} --work "${vars.work}"

  - name: score-probe
    help: "Score the probes, and the depth probe as a finder in three languages"
    script:
      - python -m scripts probe --work "${vars.work}"

directories:
  - "${vars.work}/packages"
  - "assets/corpora/gum"
  - "assets/corpora/craft"
  - "assets/corpora/nltk"
  - "assets/corpora/sequoia"

assets:
  - dest: "assets/corpora/nltk/treebank.zip"
    description: "The Penn Treebank's WSJ sample (LDC, non-commercial)"
    url: "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/treebank.zip"
    checksum: "78c24a97940c2504d0ad35dd3f8a560b"
  - dest: "assets/corpora/nltk/dependency_treebank.zip"
    description: "Its dependencies"
    url: "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/dependency_treebank.zip"
    checksum: "631e959acaa42eea718daf04c5cdfa76"
  - dest: "assets/corpora/nltk/sinica_treebank.zip"
    description: "The Sinica Treebank sample (CC BY-NC-SA 2.5)"
    url: "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/sinica_treebank.zip"
    checksum: "979a905010d475a74475064211cd63c8"
  - dest: "assets/corpora/sequoia/sequoia-corpus+fct.mrg_strict"
    description: "Sequoia 6.0 (LGPL-LR)"
    url: "https://raw.githubusercontent.com/edupoux/MVA_2020_SL/c6a90b9d2f5cd0b34d3fcc0ea5ad094aea9f3fd3/TD_%232/sequoia-corpus%2Bfct.mrg_strict"
    checksum: "08fa98ef7dbad4b2a7bc34ee6784ef96"
  - dest: "assets/corpora/sequoia/ud"
    description: "Sequoia in UD (LGPL-LR)"
    git: {repo: "https://github.com/UniversalDependencies/UD_French-Sequoia", branch: "r2.16", path: ""}
  - dest: "assets/corpora/sequoia/sud"
    description: "Sequoia in SUD (LGPL-LR)"
    git: {repo: "https://github.com/surfacesyntacticud/SUD_French-Sequoia", branch: "r2.16", path: ""}
  - dest: "assets/corpora/gum/const"
    description: "GUM's trees (CC BY 4.0; the texts vary)"
    git: {repo: "https://github.com/amir-zeldes/gum", branch: "V11.1.0", path: "const"}
  - dest: "assets/corpora/gum/dep"
    description: "GUM's dependencies"
    git: {repo: "https://github.com/amir-zeldes/gum", branch: "V11.1.0", path: "dep"}
  - dest: "assets/corpora/gum/splits.md"
    description: "GUM's split"
    git: {repo: "https://github.com/amir-zeldes/gum", branch: "V11.1.0", path: "splits.md"}
  - dest: "assets/corpora/craft/structural-annotation"
    description: "CRAFT (CC BY 3.0)"
    git: {repo: "https://github.com/UCDenver-ccp/CRAFT", branch: "v5.0.2", path: "structural-annotation"}
  - dest: "assets/corpora/nltk/masc_tagged.zip"
    description: "MASC's tagged text (any use)"
    url: "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/masc_tagged.zip"
    checksum: "a03d3ae8c6c2a1707885066e4d62582a"
  - dest: "assets/corpora/nltk/state_union.zip"
    description: "State of the Union addresses (public domain)"
    url: "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/state_union.zip"
    checksum: "044f2d20c592b17a26ac0102111833c9"
  - dest: "assets/corpora/nltk/names.zip"
    description: "Mark Kantrowitz's given names (any use, with credit)"
    url: "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/names.zip"
    checksum: "93844d7c995ad28f40528c08a3430175"
  # A git asset clones a whole repository, and cannot be pinned to a commit. These come file by
  # file, so that EWT's test split, MCTB's English part and MASC's WSJ articles stay behind.
  - dest: "assets/corpora/ewt/en_ewt-ud-train.conllu"
    description: "EWT's train split in UD (CC BY-SA 4.0)"
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/r2.16/en_ewt-ud-train.conllu"
    checksum: "fa9865539033efcf99ea90f8b93d6646"
  - dest: "assets/corpora/ewt/en_ewt-ud-dev.conllu"
    description: "EWT's dev split in UD (CC BY-SA 4.0)"
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/r2.16/en_ewt-ud-dev.conllu"
    checksum: "cb1da95ff28a449cb9bc286c922e15e1"
  - dest: "assets/corpora/mctb/data/MCTB_zh/mctb_biomedical.txt"
    description: "MCTB's Chinese trees: biomedical text (MIT)"
    url: "https://raw.githubusercontent.com/ringos/multi-domain-parsing-analysis/1ad06f47e3b08a4d1338473e67f9911cf795eba2/data/MCTB_zh/mctb_biomedical.txt"
    checksum: "c7b726e562bd80b4a8cda27531046f4f"
  - dest: "assets/corpora/mctb/data/MCTB_zh/mctb_item_desc.txt"
    description: "MCTB's Chinese trees: item descriptions (MIT)"
    url: "https://raw.githubusercontent.com/ringos/multi-domain-parsing-analysis/1ad06f47e3b08a4d1338473e67f9911cf795eba2/data/MCTB_zh/mctb_item_desc.txt"
    checksum: "1f46f3b57b699915ec181cfebaca88e9"
  - dest: "assets/corpora/mctb/data/MCTB_zh/mctb_law.txt"
    description: "MCTB's Chinese trees: law (MIT)"
    url: "https://raw.githubusercontent.com/ringos/multi-domain-parsing-analysis/1ad06f47e3b08a4d1338473e67f9911cf795eba2/data/MCTB_zh/mctb_law.txt"
    checksum: "45867578b0f5d440ae53b37987653bdf"
  - dest: "assets/corpora/mctb/data/MCTB_zh/mctb_traditional_chinese_medicine.txt"
    description: "MCTB's Chinese trees: traditional medicine (MIT)"
    url: "https://raw.githubusercontent.com/ringos/multi-domain-parsing-analysis/1ad06f47e3b08a4d1338473e67f9911cf795eba2/data/MCTB_zh/mctb_traditional_chinese_medicine.txt"
    checksum: "1a66bf777a635facc549266039fee373"
  - dest: "assets/corpora/mctb/data/MCTB_zh/mctb_web_fiction.txt"
    description: "MCTB's Chinese trees: web fiction (MIT)"
    url: "https://raw.githubusercontent.com/ringos/multi-domain-parsing-analysis/1ad06f47e3b08a4d1338473e67f9911cf795eba2/data/MCTB_zh/mctb_web_fiction.txt"
    checksum: "eda0a067c62f4136ac8badd9ce0b0d90"
  # A third party's copy of part of MASC's trees, which the ANC releases for any use.
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/110CYL067.mrg", url: "${vars.masc_url}/110CYL067.mrg", checksum: "17e1a0657ce88c34ec49a3d7f77a41cf"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/110CYL068.mrg", url: "${vars.masc_url}/110CYL068.mrg", checksum: "59cb0ff5640bcb11477bfe631c38450e"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/110CYL069.mrg", url: "${vars.masc_url}/110CYL069.mrg", checksum: "0aa64dd387920eff6333cc5b3c7768a8"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/110CYL070.mrg", url: "${vars.masc_url}/110CYL070.mrg", checksum: "3f2e618db8af1cfc9a799dec7c1d013f"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/110CYL071.mrg", url: "${vars.masc_url}/110CYL071.mrg", checksum: "f2e8fb173135ea2b67cc1ed79b801e13"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/110CYL072.mrg", url: "${vars.masc_url}/110CYL072.mrg", checksum: "74e00036f01415b22ac57df2448e0318"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/110CYL200.mrg", url: "${vars.masc_url}/110CYL200.mrg", checksum: "e445e70df9f301bd425b37fb4d76061c"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/112C-L012.mrg", url: "${vars.masc_url}/112C-L012.mrg", checksum: "f719a07e7421b3489a09273a0997a42f"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/112C-L013.mrg", url: "${vars.masc_url}/112C-L013.mrg", checksum: "ef2902389a8d1f59adce0333cb219829"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/112C-L014.mrg", url: "${vars.masc_url}/112C-L014.mrg", checksum: "037d476927fd9e348cf407eca4fc5125"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/112C-L015.mrg", url: "${vars.masc_url}/112C-L015.mrg", checksum: "f50c9fe7abec35ae3c9cdf8c05e14caf"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/112C-L016.mrg", url: "${vars.masc_url}/112C-L016.mrg", checksum: "b1043691e04508e15112294b72e0ae15"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/113CWL017.mrg", url: "${vars.masc_url}/113CWL017.mrg", checksum: "7b96c923fb1a82952c6ab457ad397735"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/113CWL018.mrg", url: "${vars.masc_url}/113CWL018.mrg", checksum: "bde4664f32ef3c1a40fd2e0ec1d57e18"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/114CUL057.mrg", url: "${vars.masc_url}/114CUL057.mrg", checksum: "4af62daa50df5fb4da6823d535c068c8"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/114CUL058.mrg", url: "${vars.masc_url}/114CUL058.mrg", checksum: "c29f97d9046e0b9cf69c4aec171a8b8b"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/114CUL059.mrg", url: "${vars.masc_url}/114CUL059.mrg", checksum: "c4cdf014280b57a1336c2f89059f69ef"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/114CUL060.mrg", url: "${vars.masc_url}/114CUL060.mrg", checksum: "4bfa7a60d81fe04dad868052cb6a55ac"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/115CVL035.mrg", url: "${vars.masc_url}/115CVL035.mrg", checksum: "9709425e6c5b806244cd5aa284f2c480"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/115CVL036.mrg", url: "${vars.masc_url}/115CVL036.mrg", checksum: "1c337e2079a89179c844572dd9f20bc9"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/115CVL037.mrg", url: "${vars.masc_url}/115CVL037.mrg", checksum: "e1ff0c151c006e103022e028f3794598"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/116CUL032.mrg", url: "${vars.masc_url}/116CUL032.mrg", checksum: "d27c3c84a9fc055b50052e1b1bd4cc49"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/116CUL033.mrg", url: "${vars.masc_url}/116CUL033.mrg", checksum: "6a77244703c4bbf4673dee5cbd59e613"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/116CUL034.mrg", url: "${vars.masc_url}/116CUL034.mrg", checksum: "e1656a48dca0050721a34e37bf0cae08"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/117CWL008.mrg", url: "${vars.masc_url}/117CWL008.mrg", checksum: "bf2dd6edcd1bdcb01edb3f7be2bce8e6"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/118CWL048.mrg", url: "${vars.masc_url}/118CWL048.mrg", checksum: "c7438a6df8b36c2dd4a28c2e90c6e26a"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/118CWL049.mrg", url: "${vars.masc_url}/118CWL049.mrg", checksum: "ba690fd459876247d5c3a156effb51b2"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/118CWL050.mrg", url: "${vars.masc_url}/118CWL050.mrg", checksum: "bb90369af8f9d3b3c4327e339c45aa2d"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/119CWL041.mrg", url: "${vars.masc_url}/119CWL041.mrg", checksum: "246d891ffd27e47a9d6c08ec0d5f3866"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/20000410_nyt-NEW.mrg", url: "${vars.masc_url}/20000410_nyt-NEW.mrg", checksum: "315c184d38454883d7bfb7913a5c0464"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/20000415_apw_eng-NEW.mrg", url: "${vars.masc_url}/20000415_apw_eng-NEW.mrg", checksum: "757e82676938a1815a963d47b4a6cb49"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/20000419_apw_eng-NEW.mrg", url: "${vars.masc_url}/20000419_apw_eng-NEW.mrg", checksum: "0145d4800fc6884e3c6749c09fa0100f"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/20000424_nyt-NEW.mrg", url: "${vars.masc_url}/20000424_nyt-NEW.mrg", checksum: "5e6affb8e1ff7186678cdc30d227c60d"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/20000815_AFP_ARB.0084.IBM-HA-NEW-en.mrg", url: "${vars.masc_url}/20000815_AFP_ARB.0084.IBM-HA-NEW-en.mrg", checksum: "43d0da165d2c4a0338fd6d67e4da0ad6"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/602CZL285.mrg", url: "${vars.masc_url}/602CZL285.mrg", checksum: "5f25adeac34f2401f4be8ba85f1fa11a"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/A1.E1-NEW.mrg", url: "${vars.masc_url}/A1.E1-NEW.mrg", checksum: "26f5a812d849d416d4e21ee012bc9a63"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/A1.E2-NEW.mrg", url: "${vars.masc_url}/A1.E2-NEW.mrg", checksum: "bc10e1a8cbf6718c57daa41216d7e750"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/Article247_327.mrg", url: "${vars.masc_url}/Article247_327.mrg", checksum: "0c33bdc96bdb54de70eed0845404f388"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/Article247_328.mrg", url: "${vars.masc_url}/Article247_328.mrg", checksum: "bf19a5efdc9c47dffab53f81d055cbab"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/Article247_3500.mrg", url: "${vars.masc_url}/Article247_3500.mrg", checksum: "b085f6ffaa165de85e6897e676483119"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/Article247_400.mrg", url: "${vars.masc_url}/Article247_400.mrg", checksum: "0bfaaf1f744d083f4cdd99c5881d1ba3"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/Article247_500.mrg", url: "${vars.masc_url}/Article247_500.mrg", checksum: "5aab804b4da4b80282ef1a15572ae198"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/Article247_66.mrg", url: "${vars.masc_url}/Article247_66.mrg", checksum: "96fb5d4487859725c088f9cbfdda814e"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/Day3PMSession.mrg", url: "${vars.masc_url}/Day3PMSession.mrg", checksum: "7516b4320a140d673ea4379967ce0dae"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/ENRON-pearson-email-25jul02.mrg", url: "${vars.masc_url}/ENRON-pearson-email-25jul02.mrg", checksum: "aaa0b3cf9e0824fee3cf7d6bac20c3e4"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/HistoryGreek.mrg", url: "${vars.masc_url}/HistoryGreek.mrg", checksum: "cb46fc4b526e15f37b75a0353151bb48"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/HistoryJerusalem.mrg", url: "${vars.masc_url}/HistoryJerusalem.mrg", checksum: "998e1f0f57257ee895d4b939cbfb5260"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/NapierDianne.mrg", url: "${vars.masc_url}/NapierDianne.mrg", checksum: "9be8c70997d904570340737cc3ee32b6"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/PolkMaria.mrg", url: "${vars.masc_url}/PolkMaria.mrg", checksum: "4e78d942300e340b56c5e081086ed737"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/ReidSandra.mrg", url: "${vars.masc_url}/ReidSandra.mrg", checksum: "148f14bcb73446ae9996297f501385b3"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/RindnerBonnie.mrg", url: "${vars.masc_url}/RindnerBonnie.mrg", checksum: "e9770855fe442ca33734c666cc820846"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/VOL15_3.mrg", url: "${vars.masc_url}/VOL15_3.mrg", checksum: "2df7b072b18b6c40ebffc0ec6e5c8bcf"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/ch5.mrg", url: "${vars.masc_url}/ch5.mrg", checksum: "5f4c7be6f01f5c5b8904c2090ccf97ba"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/chZ.mrg", url: "${vars.masc_url}/chZ.mrg", checksum: "41fc1a7d944f73912a6cf5f4933492c0"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/chapter-10.mrg", url: "${vars.masc_url}/chapter-10.mrg", checksum: "bb741074332975bf512417dcdc8aded0"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/enron-thread-159550.mrg", url: "${vars.masc_url}/enron-thread-159550.mrg", checksum: "32cad46680d372cec10fbaeabf4dbd24"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/lw1.mrg", url: "${vars.masc_url}/lw1.mrg", checksum: "66023ce3a8735e8300acec4a1aa98ad6"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/pmed.0010029.mrg", url: "${vars.masc_url}/pmed.0010029.mrg", checksum: "931fb132a8b4ab83f0e18d85d9c9d55d"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/sw2014-UTF16-ms98-a-trans.mrg", url: "${vars.masc_url}/sw2014-UTF16-ms98-a-trans.mrg", checksum: "72f7307b60ec895f6820ce9414ad9a29"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/sw2015-ms98-a-trans.mrg", url: "${vars.masc_url}/sw2015-ms98-a-trans.mrg", checksum: "fbb42cd0cb37c002a924c46c31788b16"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/sw2025-ms98-a-trans.ascii-1-NEW.mrg", url: "${vars.masc_url}/sw2025-ms98-a-trans.ascii-1-NEW.mrg", checksum: "00a5a47064fe3d42456a9e73916e2d53"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/sw2071-UTF16-ms98-a-trans.mrg", url: "${vars.masc_url}/sw2071-UTF16-ms98-a-trans.mrg", checksum: "a78616256f64c27bd9052df96b762301"}
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/sw2078-UTF16-ms98-a-trans.mrg", url: "${vars.masc_url}/sw2078-UTF16-ms98-a-trans.mrg", checksum: "714e29dd639af012b550440e109a1f16"}
