title: "Learning constituent headedness"
description: >
  Reproduces the three experiments and the transfer study of Qi, Chen, Lim, Pan and Park,
  and rebuilds the bundled models. Tables are written to `work/results` as JSON and
  Markdown. Variables go after the folder: `spacy project run all . --vars.corpora FOLDER`.

vars:
  # The open corpora: where `spacy project assets` puts them, or your own copy.
  corpora: "assets/corpora"
  # 0 accepts open corpora whose checksums differ from the pinned releases.
  verify: 1
  # For the `treebank` command: gum, craft, wsj, sinica, sequoia-ud or sequoia-sud.
  treebank: "sequoia-ud"
  # Licensed treebanks as they came, and the dependencies made for them (docs/paper.md).
  ptb: "assets/licensed/ptb"
  ptb_deps: "assets/licensed/ptb-deps"
  ptb_split: "ptb"
  ctb: "assets/licensed/ctb"
  ctb_deps: "assets/licensed/ctb-deps"
  ftb: "assets/licensed/ftb"
  work: "work"
  bundle: "spacy_headedness/data/models"
  # Caps every training run at this many steps, for a trial. 0 leaves them to the configs.
  steps: 0
  seeds: 3
  gpu: -1
  bert: "configs/bert.cfg"
  bert_cpu: "configs/bert_cpu.cfg"
  arcs_bert: "configs/arcs_bert.cfg"
  probe: "configs/probe.cfg"
  parser: "configs/parser_small.cfg"
  parser_en: "configs/parser_en.cfg"
  parser_zh: "configs/parser_zh.cfg"

directories: ["assets/corpora/gum", "assets/corpora/craft", "assets/corpora/nltk", "assets/corpora/sequoia"]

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

workflows:
  # Open data only, no torch: experiments 1 and 3, transfer, adaptation and two packages.
  all: [prepare, train, heads, transfer-open, adaptation, package]
  transfer: [prepare, train, transfer-open, adaptation]
  # The paper's own settings, on your licensed copies.
  ptb: [prepare-ptb, train-ptb, heads-ptb]
  ctb: [prepare-ctb, train-ctb, heads-ctb]
  ptb-bert: [prepare-ptb, train-ptb, bert-ptb, heads-ptb]
  ctb-bert: [prepare-ctb, train-ctb, bert-ctb, heads-ctb]
  transfer-licensed:
    [prepare-ptb, prepare-ctb, prepare-ftb, prepare-sinica, bert-ptb, bert-ctb, transfer-paper]
  parsing-licensed:
    [prepare-ptb, prepare-ctb, bert-ptb, bert-ctb, parse-ptb, parse-ctb]
  # Slow runs on open data.
  parsing: [prepare, parse-gum]
  bert: [prepare, train, bert-sinica, heads]
  models: [prepare, train-bundled, bundle, genres]
  pipeline: [prepare, build-pipeline, package-pipeline, anchors]
  arcs: [prepare, train-arcs, score-arcs]
  arcs-bert: [prepare, train-arcs, train-arcs-bert, score-arcs]
  probe: [prepare, train, train-probe, score-probe]

commands:
  - name: prepare
    help: "Align the open corpora, induce gold heads, and split them"
    script:
      - 'python -m scripts prepare gum craft wsj sinica sequoia-ud sequoia-sud --corpora "${vars.corpora}" --verify ${vars.verify} --work "${vars.work}"'
    deps: []
    outputs:
      - "${vars.work}/corpus/gum"
      - "${vars.work}/corpus/craft"
      - "${vars.work}/corpus/wsj"
      - "${vars.work}/corpus/sinica"
      - "${vars.work}/corpus/sequoia-ud"
      - "${vars.work}/corpus/sequoia-sud"

  - name: train
    help: "Train the two Thinc models on each open corpus"
    script:
      - 'python -m scripts train gum craft wsj sinica sequoia-ud sequoia-sud --config configs/labels.cfg --config configs/context.cfg --steps ${vars.steps} --work "${vars.work}"'
    deps:
      - "${vars.work}/corpus/gum"
      - "${vars.work}/corpus/craft"
      - "${vars.work}/corpus/wsj"
      - "${vars.work}/corpus/sinica"
      - "${vars.work}/corpus/sequoia-ud"
      - "${vars.work}/corpus/sequoia-sud"
      - "configs/labels.cfg"
      - "configs/context.cfg"
    outputs:
      - "${vars.work}/models/gum/labels/model-best"
      - "${vars.work}/models/gum/context/model-best"
      - "${vars.work}/models/craft/labels/model-best"
      - "${vars.work}/models/craft/context/model-best"
      - "${vars.work}/models/wsj/labels/model-best"
      - "${vars.work}/models/wsj/context/model-best"
      - "${vars.work}/models/sinica/labels/model-best"
      - "${vars.work}/models/sinica/context/model-best"
      - "${vars.work}/models/sequoia-ud/labels/model-best"
      - "${vars.work}/models/sequoia-ud/context/model-best"
      - "${vars.work}/models/sequoia-sud/labels/model-best"
      - "${vars.work}/models/sequoia-sud/context/model-best"

  - name: heads
    help: "Experiments 1 and 3 on the open corpora"
    script:
      - 'python -m scripts heads gum craft wsj sinica sequoia-ud sequoia-sud --work "${vars.work}"'
    deps:
      - "${vars.work}/models/gum"
      - "${vars.work}/models/craft"
      - "${vars.work}/models/wsj"
      - "${vars.work}/models/sinica"
      - "${vars.work}/models/sequoia-ud"
      - "${vars.work}/models/sequoia-sud"
    outputs:
      - "${vars.work}/results/heads-gum.json"
      - "${vars.work}/results/heads-craft.json"
      - "${vars.work}/results/heads-wsj.json"
      - "${vars.work}/results/heads-sinica.json"
      - "${vars.work}/results/heads-sequoia-ud.json"
      - "${vars.work}/results/heads-sequoia-sud.json"

  - name: treebank
    help: "Experiments 1 and 3 from start to end on one open corpus, vars.treebank"
    script:
      - 'python -m scripts prepare ${vars.treebank} --corpora "${vars.corpora}" --verify ${vars.verify} --work "${vars.work}"'
      - 'python -m scripts train ${vars.treebank} --config configs/labels.cfg --config configs/context.cfg --steps ${vars.steps} --work "${vars.work}"'
      - 'python -m scripts heads ${vars.treebank} --work "${vars.work}"'
    deps:
      - "configs/labels.cfg"
      - "configs/context.cfg"
    outputs:
      - "${vars.work}/results/heads-${vars.treebank}.json"

  - name: transfer-open
    help: "Transfer to Sequoia and Sinica through label maps, and compare conventions"
    script:
      - 'python -m scripts transfer --work "${vars.work}"'
    deps:
      - "${vars.work}/models/gum/labels/model-best"
      - "${vars.work}/models/craft/labels/model-best"
      - "${vars.work}/models/sinica/labels/model-best"
    outputs:
      - "${vars.work}/results/transfer.json"

  - name: adaptation
    help: "Adapt en_ud to French from 10, 50 and 200 sentences"
    script:
      - 'python -m scripts adaptation --steps ${vars.steps} --work "${vars.work}"'
    deps:
      - "${vars.work}/corpus/sequoia-ud"
      - "${vars.work}/corpus/sequoia-sud"
    outputs:
      - "${vars.work}/results/adaptation.json"

  - name: package
    help: "Build installable packages of the French and Sinica models"
    script:
      - 'python -m scripts package "${vars.work}/models/sequoia-ud/context/model-best" heads_sequoia --work "${vars.work}"'
      - 'python -m scripts package "${vars.work}/models/sinica/context/model-best" heads_sinica --work "${vars.work}"'
    deps:
      - "${vars.work}/models/sequoia-ud/context/model-best"
      - "${vars.work}/models/sinica/context/model-best"
    outputs:
      - "${vars.work}/packages/fr_heads_sequoia-0.1.0"
      - "${vars.work}/packages/zh_heads_sinica-0.1.0"

  - name: prepare-ptb
    help: "Prepare your PTB copy with the paper's split"
    script:
      - 'python -m scripts prepare-licensed ptb "${vars.ptb}" --deps "${vars.ptb_deps}" --split ${vars.ptb_split} --work "${vars.work}"'
    deps: []
    outputs:
      - "${vars.work}/corpus/ptb"

  - name: train-ptb
    help: "Train the two Thinc models on the PTB"
    script:
      - 'python -m scripts train ptb --config configs/labels.cfg --config configs/context.cfg --steps ${vars.steps} --work "${vars.work}"'
    deps:
      - "${vars.work}/corpus/ptb"
      - "configs/labels.cfg"
      - "configs/context.cfg"
    outputs:
      - "${vars.work}/models/ptb/labels/model-best"
      - "${vars.work}/models/ptb/context/model-best"

  - name: bert-ptb
    help: "Train the paper's classifier on the PTB"
    script:
      - 'python -m scripts train ptb --config "${vars.bert}" --name bert --steps ${vars.steps} --gpu ${vars.gpu} --work "${vars.work}"'
    deps:
      - "${vars.work}/corpus/ptb"
      - "${vars.bert}"
    outputs:
      - "${vars.work}/models/ptb/bert/model-best"

  - name: heads-ptb
    help: "Experiments 1 and 3 on the PTB"
    script:
      - 'python -m scripts heads ptb --work "${vars.work}"'
    deps:
      - "${vars.work}/models/ptb"
    outputs:
      - "${vars.work}/results/heads-ptb.json"

  - name: parse-ptb
    help: "Experiment 2 on the PTB, with the paper's encoder, on a GPU"
    script:
      - 'python -m scripts parsing ptb --config "${vars.parser_en}" --seeds ${vars.seeds} --work "${vars.work}"'
    deps:
      - "${vars.work}/models/ptb/bert/model-best"
      - "${vars.parser_en}"
    outputs:
      - "${vars.work}/results/parsing-ptb.json"

  - name: prepare-ctb
    help: "Prepare your CTB copy with the paper's split"
    script:
      - 'python -m scripts prepare-licensed ctb "${vars.ctb}" --deps "${vars.ctb_deps}" --split ctb --work "${vars.work}"'
    deps: []
    outputs:
      - "${vars.work}/corpus/ctb"

  - name: train-ctb
    help: "Train the two Thinc models on the CTB"
    script:
      - 'python -m scripts train ctb --config configs/labels.cfg --config configs/context.cfg --steps ${vars.steps} --work "${vars.work}"'
    deps:
      - "${vars.work}/corpus/ctb"
      - "configs/labels.cfg"
      - "configs/context.cfg"
    outputs:
      - "${vars.work}/models/ctb/labels/model-best"
      - "${vars.work}/models/ctb/context/model-best"

  - name: bert-ctb
    help: "Train the paper's classifier on the CTB"
    script:
      - 'python -m scripts train ctb --config "${vars.bert}" --name bert --steps ${vars.steps} --gpu ${vars.gpu} --work "${vars.work}"'
    deps:
      - "${vars.work}/corpus/ctb"
      - "${vars.bert}"
    outputs:
      - "${vars.work}/models/ctb/bert/model-best"

  - name: heads-ctb
    help: "Experiments 1 and 3 on the CTB"
    script:
      - 'python -m scripts heads ctb --work "${vars.work}"'
    deps:
      - "${vars.work}/models/ctb"
    outputs:
      - "${vars.work}/results/heads-ctb.json"

  - name: parse-ctb
    help: "Experiment 2 on the CTB, with the paper's encoder, on a GPU"
    script:
      - 'python -m scripts parsing ctb --config "${vars.parser_zh}" --seeds ${vars.seeds} --work "${vars.work}"'
    deps:
      - "${vars.work}/models/ctb/bert/model-best"
      - "${vars.parser_zh}"
    outputs:
      - "${vars.work}/results/parsing-ctb.json"

  - name: prepare-ftb
    help: "Prepare the test part of your SPMRL French copy"
    script:
      - 'python -m scripts prepare-licensed ftb "${vars.ftb}" --work "${vars.work}"'
    deps: []
    outputs:
      - "${vars.work}/corpus/ftb"

  - name: prepare-sinica
    help: "Prepare the Sinica sample alone"
    script:
      - 'python -m scripts prepare sinica --corpora "${vars.corpora}" --verify ${vars.verify} --work "${vars.work}"'
    deps: []
    outputs:
      - "${vars.work}/corpus/sinica"

  - name: transfer-paper
    help: "The paper's three transfer settings"
    script:
      - 'python -m scripts transfer --licensed --work "${vars.work}"'
    deps:
      - "${vars.work}/models/ptb"
      - "${vars.work}/models/ctb"
      - "${vars.work}/corpus/ftb"
      - "${vars.work}/corpus/sinica"
    outputs:
      - "${vars.work}/results/transfer-paper.json"

  - name: parse-gum
    help: "Experiment 2 on GUM, with the small encoder"
    script:
      - 'python -m scripts parsing gum --finder en_ud --config "${vars.parser}" --seeds ${vars.seeds} --work "${vars.work}"'
    deps:
      - "${vars.work}/corpus/gum"
      - "${vars.parser}"
    outputs:
      - "${vars.work}/results/parsing-gum.json"

  - name: bert-sinica
    help: "Train the paper's classifier on Sinica, cut down for a CPU"
    script:
      - 'python -m scripts train sinica --config "${vars.bert_cpu}" --name bert --steps ${vars.steps} --gpu ${vars.gpu} --work "${vars.work}"'
    deps:
      - "${vars.work}/corpus/sinica"
      - "${vars.bert_cpu}"
    outputs:
      - "${vars.work}/models/sinica/bert/model-best"

  - name: train-bundled
    help: "Train en_ud and en_clear"
    script:
      - 'python -m scripts train gum --config configs/en_ud.cfg --steps ${vars.steps} --work "${vars.work}"'
      - 'python -m scripts train craft --config configs/en_clear.cfg --steps ${vars.steps} --work "${vars.work}"'
    deps:
      - "${vars.work}/corpus/gum"
      - "${vars.work}/corpus/craft"
      - "configs/en_ud.cfg"
      - "configs/en_clear.cfg"
    outputs:
      - "${vars.work}/models/gum/en_ud/model-best"
      - "${vars.work}/models/craft/en_clear/model-best"

  - name: bundle
    help: "Put en_ud and en_clear into the package, with their cards"
    script:
      - 'python -m scripts bundle "${vars.bundle}" --work "${vars.work}"'
    deps:
      - "${vars.work}/models/gum/en_ud/model-best"
      - "${vars.work}/models/craft/en_clear/model-best"
    outputs:
      - "${vars.bundle}/en_ud.msgpack"
      - "${vars.bundle}/en_clear.msgpack"
      - "${vars.work}/results/models.json"

  - name: genres
    help: "Score the recipe of en_ud on GUM genres that are left out of training"
    script:
      - 'python -m scripts genres --corpora "${vars.corpora}" --steps ${vars.steps} --work "${vars.work}"'
    deps:
      - "${vars.work}/corpus/gum"
    outputs:
      - "${vars.work}/results/genres.json"

  - name: build-pipeline
    help: "Train a small parser on GUM, and assemble a pipeline from text to heads"
    script:
      - 'python -m scripts pipeline "${vars.work}/pipeline" --config "${vars.parser}" --work "${vars.work}"'
    deps:
      - "${vars.work}/corpus/gum"
      - "${vars.parser}"
    outputs:
      - "${vars.work}/pipeline"
      - "${vars.work}/results/pipeline.json"

  - name: package-pipeline
    help: "Build an installable package of that pipeline"
    script:
      - 'python -m scripts package "${vars.work}/pipeline" heads_sm --work "${vars.work}"'
    deps:
      - "${vars.work}/pipeline"
    outputs:
      - "${vars.work}/packages/en_heads_sm-0.1.0"

  - name: anchors
    help: "Score span anchors on GUM's entity mentions (needs en_core_web_sm)"
    script:
      - 'python -m scripts anchors "${vars.work}/pipeline" --corpora "${vars.corpora}" --work "${vars.work}"'
    deps:
      - "${vars.work}/pipeline"
    outputs:
      - "${vars.work}/results/anchors.json"

  - name: train-arcs
    help: "Train the whole-sentence converters on GUM"
    script:
      - 'python -m scripts train gum --config configs/arcs_selection.cfg --config configs/arcs_margin.cfg --config configs/arcs_plain.cfg --steps ${vars.steps} --work "${vars.work}"'
    deps:
      - "${vars.work}/corpus/gum"
      - "configs/arcs_selection.cfg"
      - "configs/arcs_margin.cfg"
      - "configs/arcs_plain.cfg"
    outputs:
      - "${vars.work}/models/gum/arcs_selection/model-best"
      - "${vars.work}/models/gum/arcs_margin/model-best"
      - "${vars.work}/models/gum/arcs_plain/model-best"

  - name: train-arcs-bert
    help: "Train the whole-sentence converter over a frozen BERT"
    script:
      - 'python -m scripts train gum --config "${vars.arcs_bert}" --name arcs_bert --steps ${vars.steps} --work "${vars.work}"'
    deps:
      - "${vars.work}/corpus/gum"
      - "${vars.arcs_bert}"
    outputs:
      - "${vars.work}/models/gum/arcs_bert/model-best"

  - name: score-arcs
    help: "Compare them with sibling attachment"
    script:
      - 'python -m scripts arcs --work "${vars.work}"'
    deps:
      - "${vars.work}/models/gum"
    outputs:
      - "${vars.work}/results/arcs.json"

  - name: train-probe
    help: "Train the structural probes on GUM"
    script:
      - 'python -m scripts train gum --config "${vars.probe}" --name probe --steps ${vars.steps} --work "${vars.work}"'
    deps:
      - "${vars.work}/corpus/gum"
      - "${vars.probe}"
    outputs:
      - "${vars.work}/models/gum/probe/model-best"

  - name: score-probe
    help: "Score the probes, and the depth probe as a finder in three languages"
    script:
      - 'python -m scripts probe --work "${vars.work}"'
    deps:
      - "${vars.work}/models/gum/probe/model-best"
      - "${vars.work}/models/gum/labels/model-best"
    outputs:
      - "${vars.work}/results/probe.json"
