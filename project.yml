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
  # For the `treebank` command: gum, craft, wsj, sinica, sequoia-ud, sequoia-sud or mctb.
  treebank: "sequoia-ud"
  # CoreNLP's dependencies for MCTB's trees (docs/paper.md).
  mctb_deps: "assets/corpora/mctb-deps"
  # Licensed treebanks as they came, and the dependencies made for them (docs/paper.md).
  ptb: "assets/licensed/ptb"
  ptb_deps: "assets/licensed/ptb-deps"
  ptb_split: "ptb"
  ctb: "assets/licensed/ctb"
  ctb_deps: "assets/licensed/ctb-deps"
  ftb: "assets/licensed/ftb"
  # The assets below take MASC's trees from here, file by file.
  masc_url: "https://raw.githubusercontent.com/lyonssp/cunning-linguist/master/src/main/resources/Propbank"
  # Where data, models and tables are written, and where the rebuilt bundled models go.
  work: "work"
  bundle: "spacy_headedness/data/models"
  # Trains for this many steps, for a trial. 0 leaves that to the configs. `scripts configure`
  # applies it to a copy of each config, which `spacy train` then reads. A parser with a
  # config below stops at its own max_epochs instead.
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
  # Experiment 2 on MCTB cuts its encoder down. With a width, the encoder's character vectors
  # are narrowed to it and the layers are new. With 0, its first layers stay as they are.
  encoder_zh: "google-bert/bert-base-chinese"
  encoder_layers: 2
  encoder_width: 128
  # The French parser has the first layers of this encoder.
  parser_fr: "configs/parser_fr.cfg"
  encoder_fr: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
  encoder_fr_layers: 4

workflows:
  # Open data only, no torch: experiments 1 and 3, transfer, adaptation and two packages.
  all: [prepare, train, heads, transfer-open, adaptation, package]
  transfer: [prepare, train, transfer-open, adaptation]
  # The paper's Chinese half on MCTB. These need CoreNLP's dependencies, in vars.mctb_deps.
  mctb: [prepare-mctb, train-mctb, heads-mctb, overlap-mctb]
  mctb-bert: [prepare-mctb, train-mctb, bert-mctb, heads-mctb, overlap-mctb]
  mctb-parsing: [prepare-mctb, train-mctb, parse-mctb]
  mctb-transfer: [prepare-mctb, train-mctb, prepare-transfer, train-gum, transfer-mctb]
  zh-sd: [prepare-mctb, train-zh-sd, bundle-zh-sd, domains]
  # The paper's own settings, on your licensed copies.
  ptb: [prepare-ptb, train-ptb, heads-ptb]
  ctb: [prepare-ctb, train-ctb, heads-ctb]
  ptb-bert: [prepare-ptb, train-ptb, bert-ptb, heads-ptb]
  ctb-bert: [prepare-ctb, train-ctb, bert-ctb, heads-ctb]
  transfer-licensed:
    [prepare-ptb, prepare-ctb, prepare-ftb, prepare-sinica, bert-ptb, bert-ctb, transfer-paper]
  parsing-licensed:
    [prepare-ptb, prepare-ctb, bert-ptb, bert-ctb, parse-ptb, parse-ctb]
  # Slow runs of the paper's experiments on open data.
  parsing: [prepare, parse-gum]
  bert: [prepare, train, bert-sinica, heads]
  # The bundled English models.
  models: [prepare, train-bundled, bundle, genres]
  # The en_ud that is shipped. Run en-mini first, whose teacher gives EWT its trees.
  en-ud: [prepare, prepare-ewt, train-en-ud, bundle-en-ud]
  en-mini: [fetch-encoders, train-teacher, distil-en-mini, bundle-en-mini]
  # From raw text to anchors.
  pipeline: [prepare, build-pipeline, package-pipeline, anchors]
  raw-text: [score-anchors, score-sentences]
  spancat: [prepare-mentions, train-spancat, score-spancat]
  # Heads from dependencies alone.
  french: [prepare-french, train-parser-french, parse-french, train-french, score-french]
  # Other ways to find arcs and heads.
  arcs: [prepare, train-arcs, score-arcs]
  arcs-bert: [prepare, train-arcs, train-arcs-bert, score-arcs]
  probe: [prepare, train, train-probe, score-probe]

commands:
  # ---- The paper on open corpora

  - name: prepare
    help: "Align the open corpora, induce gold heads, and split them"
    script:
      - python -m scripts split gum craft wsj sinica sequoia-ud sequoia-sud
        --corpora "${vars.corpora}" --verify ${vars.verify} --work "${vars.work}"
      - python -m spacy_headedness prepare "${vars.work}/splits/gum/train.mrg"
        --deps "${vars.work}/splits/gum/train.conll" --output "${vars.work}/corpus/gum/train.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/gum/dev.mrg"
        --deps "${vars.work}/splits/gum/dev.conll" --output "${vars.work}/corpus/gum/dev.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/gum/test.mrg"
        --deps "${vars.work}/splits/gum/test.conll" --output "${vars.work}/corpus/gum/test.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/craft/train.mrg"
        --deps "${vars.work}/splits/craft/train.conll" --output "${vars.work}/corpus/craft/train.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/craft/dev.mrg"
        --deps "${vars.work}/splits/craft/dev.conll" --output "${vars.work}/corpus/craft/dev.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/craft/test.mrg"
        --deps "${vars.work}/splits/craft/test.conll" --output "${vars.work}/corpus/craft/test.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/wsj/train.mrg"
        --deps "${vars.work}/splits/wsj/train.conll" --output "${vars.work}/corpus/wsj/train.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/wsj/dev.mrg"
        --deps "${vars.work}/splits/wsj/dev.conll" --output "${vars.work}/corpus/wsj/dev.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/wsj/test.mrg"
        --deps "${vars.work}/splits/wsj/test.conll" --output "${vars.work}/corpus/wsj/test.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/sinica/train.mrg"
        --output "${vars.work}/corpus/sinica/train.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/sinica/dev.mrg"
        --output "${vars.work}/corpus/sinica/dev.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/sinica/test.mrg"
        --output "${vars.work}/corpus/sinica/test.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/sequoia-ud/train.mrg"
        --deps "${vars.work}/splits/sequoia-ud/train.conll" --output "${vars.work}/corpus/sequoia-ud/train.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/sequoia-ud/dev.mrg"
        --deps "${vars.work}/splits/sequoia-ud/dev.conll" --output "${vars.work}/corpus/sequoia-ud/dev.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/sequoia-ud/test.mrg"
        --deps "${vars.work}/splits/sequoia-ud/test.conll" --output "${vars.work}/corpus/sequoia-ud/test.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/sequoia-sud/train.mrg"
        --deps "${vars.work}/splits/sequoia-sud/train.conll" --output "${vars.work}/corpus/sequoia-sud/train.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/sequoia-sud/dev.mrg"
        --deps "${vars.work}/splits/sequoia-sud/dev.conll" --output "${vars.work}/corpus/sequoia-sud/dev.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/sequoia-sud/test.mrg"
        --deps "${vars.work}/splits/sequoia-sud/test.conll" --output "${vars.work}/corpus/sequoia-sud/test.spacy"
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
      - python -m scripts configure configs/labels.cfg "${vars.work}/configs/labels.cfg" --steps ${vars.steps}
      - python -m scripts configure configs/context.cfg "${vars.work}/configs/context.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/labels.cfg" --output "${vars.work}/models/gum/labels"
        --paths.train "${vars.work}/corpus/gum/train.spacy" --paths.dev "${vars.work}/corpus/gum/dev.spacy"
      - python -m spacy train "${vars.work}/configs/context.cfg" --output "${vars.work}/models/gum/context"
        --paths.train "${vars.work}/corpus/gum/train.spacy" --paths.dev "${vars.work}/corpus/gum/dev.spacy"
      - python -m spacy train "${vars.work}/configs/labels.cfg" --output "${vars.work}/models/craft/labels"
        --paths.train "${vars.work}/corpus/craft/train.spacy" --paths.dev "${vars.work}/corpus/craft/dev.spacy"
      - python -m spacy train "${vars.work}/configs/context.cfg" --output "${vars.work}/models/craft/context"
        --paths.train "${vars.work}/corpus/craft/train.spacy" --paths.dev "${vars.work}/corpus/craft/dev.spacy"
      - python -m spacy train "${vars.work}/configs/labels.cfg" --output "${vars.work}/models/wsj/labels"
        --paths.train "${vars.work}/corpus/wsj/train.spacy" --paths.dev "${vars.work}/corpus/wsj/dev.spacy"
      - python -m spacy train "${vars.work}/configs/context.cfg" --output "${vars.work}/models/wsj/context"
        --paths.train "${vars.work}/corpus/wsj/train.spacy" --paths.dev "${vars.work}/corpus/wsj/dev.spacy"
      - python -m spacy train "${vars.work}/configs/labels.cfg" --output "${vars.work}/models/sinica/labels" --nlp.lang zh
        --paths.train "${vars.work}/corpus/sinica/train.spacy" --paths.dev "${vars.work}/corpus/sinica/dev.spacy"
      - python -m spacy train "${vars.work}/configs/context.cfg" --output "${vars.work}/models/sinica/context" --nlp.lang zh
        --paths.train "${vars.work}/corpus/sinica/train.spacy" --paths.dev "${vars.work}/corpus/sinica/dev.spacy"
      - python -m spacy train "${vars.work}/configs/labels.cfg" --output "${vars.work}/models/sequoia-ud/labels" --nlp.lang fr
        --paths.train "${vars.work}/corpus/sequoia-ud/train.spacy" --paths.dev "${vars.work}/corpus/sequoia-ud/dev.spacy"
      - python -m spacy train "${vars.work}/configs/context.cfg" --output "${vars.work}/models/sequoia-ud/context" --nlp.lang fr
        --paths.train "${vars.work}/corpus/sequoia-ud/train.spacy" --paths.dev "${vars.work}/corpus/sequoia-ud/dev.spacy"
      - python -m spacy train "${vars.work}/configs/labels.cfg" --output "${vars.work}/models/sequoia-sud/labels" --nlp.lang fr
        --paths.train "${vars.work}/corpus/sequoia-sud/train.spacy" --paths.dev "${vars.work}/corpus/sequoia-sud/dev.spacy"
      - python -m spacy train "${vars.work}/configs/context.cfg" --output "${vars.work}/models/sequoia-sud/context" --nlp.lang fr
        --paths.train "${vars.work}/corpus/sequoia-sud/train.spacy" --paths.dev "${vars.work}/corpus/sequoia-sud/dev.spacy"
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
      - python -m scripts heads gum craft wsj sinica sequoia-ud sequoia-sud --work "${vars.work}"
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
      - python -m scripts split ${vars.treebank} --mctb-deps "${vars.mctb_deps}"
        --corpora "${vars.corpora}" --verify ${vars.verify} --work "${vars.work}"
      - python -m scripts prepare ${vars.treebank} --work "${vars.work}"
      - python -m scripts configure configs/labels.cfg "${vars.work}/configs/labels.cfg"
        --steps ${vars.steps} --treebank ${vars.treebank}
      - python -m scripts configure configs/context.cfg "${vars.work}/configs/context.cfg"
        --steps ${vars.steps} --treebank ${vars.treebank}
      - python -m spacy train "${vars.work}/configs/labels.cfg" --output "${vars.work}/models/${vars.treebank}/labels"
        --paths.train "${vars.work}/corpus/${vars.treebank}/train.spacy" --paths.dev "${vars.work}/corpus/${vars.treebank}/dev.spacy"
      - python -m spacy train "${vars.work}/configs/context.cfg" --output "${vars.work}/models/${vars.treebank}/context"
        --paths.train "${vars.work}/corpus/${vars.treebank}/train.spacy" --paths.dev "${vars.work}/corpus/${vars.treebank}/dev.spacy"
      - python -m scripts heads ${vars.treebank} --work "${vars.work}"
    deps:
      - "configs/labels.cfg"
      - "configs/context.cfg"
    outputs:
      - "${vars.work}/results/heads-${vars.treebank}.json"

  - name: transfer-open
    help: "Transfer to Sequoia and Sinica through label maps, and compare conventions"
    script:
      - python -m scripts transfer open --work "${vars.work}"
    deps:
      - "${vars.work}/models/gum/labels/model-best"
      - "${vars.work}/models/craft/labels/model-best"
      - "${vars.work}/models/sinica/labels/model-best"
    outputs:
      - "${vars.work}/results/transfer.json"

  - name: adaptation
    help: "Adapt en_ud to French from 10, 50 and 200 sentences"
    script:
      - python -m scripts adaptation --steps ${vars.steps} --work "${vars.work}"
    deps:
      - "${vars.work}/corpus/sequoia-ud"
      - "${vars.work}/corpus/sequoia-sud"
    outputs:
      - "${vars.work}/results/adaptation.json"

  - name: package
    help: "Build installable packages of the French and Sinica models"
    script:
      - python -m spacy package "${vars.work}/models/sequoia-ud/context/model-best" "${vars.work}/packages"
        --name heads_sequoia --version 0.1.0 --build sdist,wheel --force
      - python -m spacy package "${vars.work}/models/sinica/context/model-best" "${vars.work}/packages"
        --name heads_sinica --version 0.1.0 --build sdist,wheel --force
    deps:
      - "${vars.work}/models/sequoia-ud/context/model-best"
      - "${vars.work}/models/sinica/context/model-best"
    outputs:
      - "${vars.work}/packages/fr_heads_sequoia-0.1.0"
      - "${vars.work}/packages/zh_heads_sinica-0.1.0"

  # ---- MCTB, the open counterpart of the paper's Chinese half

  - name: prepare-mctb
    help: "Split MCTB, and induce gold heads from CoreNLP's dependencies"
    script:
      - python -m scripts split mctb --mctb-deps "${vars.mctb_deps}"
        --corpora "${vars.corpora}" --verify ${vars.verify} --work "${vars.work}"
      - python -m spacy_headedness prepare "${vars.work}/splits/mctb/train.mrg" --drop-sentences
        --deps "${vars.work}/splits/mctb/train.conll" --output "${vars.work}/corpus/mctb/train.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/mctb/dev.mrg" --drop-sentences
        --deps "${vars.work}/splits/mctb/dev.conll" --output "${vars.work}/corpus/mctb/dev.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/mctb/test.mrg"
        --deps "${vars.work}/splits/mctb/test.conll" --output "${vars.work}/corpus/mctb/test.spacy"
    outputs:
      - "${vars.work}/corpus/mctb"

  - name: train-mctb
    help: "Train the two Thinc models on MCTB"
    script:
      - python -m scripts configure configs/labels.cfg "${vars.work}/configs/labels.cfg" --steps ${vars.steps}
      - python -m scripts configure configs/context.cfg "${vars.work}/configs/context.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/labels.cfg" --output "${vars.work}/models/mctb/labels" --nlp.lang zh
        --paths.train "${vars.work}/corpus/mctb/train.spacy" --paths.dev "${vars.work}/corpus/mctb/dev.spacy"
      - python -m spacy train "${vars.work}/configs/context.cfg" --output "${vars.work}/models/mctb/context" --nlp.lang zh
        --paths.train "${vars.work}/corpus/mctb/train.spacy" --paths.dev "${vars.work}/corpus/mctb/dev.spacy"
    deps:
      - "${vars.work}/corpus/mctb"
      - "configs/labels.cfg"
      - "configs/context.cfg"
    outputs:
      - "${vars.work}/models/mctb/labels/model-best"
      - "${vars.work}/models/mctb/context/model-best"

  - name: bert-mctb
    help: "Train the paper's classifier on MCTB"
    script:
      - python -m scripts configure "${vars.bert}" "${vars.work}/configs/bert.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/bert.cfg" --output "${vars.work}/models/mctb/bert" --nlp.lang zh --gpu-id ${vars.gpu}
        --paths.train "${vars.work}/corpus/mctb/train.spacy" --paths.dev "${vars.work}/corpus/mctb/dev.spacy"
      - python -m scripts require "${vars.work}/models/mctb/bert/model-best" spacy-transformers
    deps:
      - "${vars.work}/corpus/mctb"
      - "${vars.bert}"
    outputs:
      - "${vars.work}/models/mctb/bert/model-best"

  - name: heads-mctb
    help: "Experiments 1 and 3 on MCTB"
    script:
      - python -m scripts heads mctb --work "${vars.work}"
    deps:
      - "${vars.work}/models/mctb"
    outputs:
      - "${vars.work}/results/heads-mctb.json"

  - name: overlap-mctb
    help: "Compare MCTB's training trees, binarized by rule heads and by learned heads"
    script:
      - python -m spacy_headedness binarize "${vars.work}/splits/mctb/train.mrg"
        --finder ctb --output "${vars.work}/overlap/rules.mrg"
      - python -m spacy_headedness binarize "${vars.work}/splits/mctb/train.mrg"
        --finder "${vars.work}/models/mctb/labels/model-best" --output "${vars.work}/overlap/learned.mrg"
      - python -m spacy_headedness score-brackets "${vars.work}/overlap/rules.mrg" "${vars.work}/overlap/learned.mrg"
        --output "${vars.work}/results/overlap-mctb.json"
    deps:
      - "${vars.work}/models/mctb/labels/model-best"
    outputs:
      - "${vars.work}/results/overlap-mctb.json"

  - name: parse-mctb
    help: "Experiment 2 on MCTB, with the paper's Chinese encoder cut down"
    script:
      - python -m scripts.cut_encoder "${vars.encoder_zh}" "${vars.work}/encoders/zh"
        --layers ${vars.encoder_layers} --width ${vars.encoder_width}
      - python -m scripts parsing mctb --config "${vars.parser_mctb}" --encoder "${vars.work}/encoders/zh"
        --finder "${vars.work}/models/mctb/labels/model-best"
        --seeds ${vars.seeds} --gpu ${vars.gpu} --work "${vars.work}"
    deps:
      - "${vars.work}/models/mctb/labels/model-best"
      - "${vars.parser_mctb}"
    outputs:
      - "${vars.work}/results/parsing-mctb.json"

  - name: prepare-transfer
    help: "Prepare GUM to train on, and the test parts of Sinica and of Sequoia in SUD"
    script:
      - python -m scripts split gum sinica sequoia-sud
        --corpora "${vars.corpora}" --verify ${vars.verify} --work "${vars.work}"
      - python -m spacy_headedness prepare "${vars.work}/splits/gum/train.mrg"
        --deps "${vars.work}/splits/gum/train.conll" --output "${vars.work}/corpus/gum/train.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/gum/dev.mrg"
        --deps "${vars.work}/splits/gum/dev.conll" --output "${vars.work}/corpus/gum/dev.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/sinica/test.mrg"
        --output "${vars.work}/corpus/sinica/test.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/sequoia-sud/test.mrg"
        --deps "${vars.work}/splits/sequoia-sud/test.conll" --output "${vars.work}/corpus/sequoia-sud/test.spacy"
    outputs:
      - "${vars.work}/corpus/gum/train.spacy"
      - "${vars.work}/corpus/gum/dev.spacy"
      - "${vars.work}/corpus/sinica/test.spacy"
      - "${vars.work}/corpus/sequoia-sud/test.spacy"

  - name: train-gum
    help: "Train the model of labels alone on GUM, the source of Penn labels"
    script:
      - python -m scripts configure configs/labels.cfg "${vars.work}/configs/labels.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/labels.cfg" --output "${vars.work}/models/gum/labels"
        --paths.train "${vars.work}/corpus/gum/train.spacy" --paths.dev "${vars.work}/corpus/gum/dev.spacy"
    deps:
      - "${vars.work}/corpus/gum/train.spacy"
      - "${vars.work}/corpus/gum/dev.spacy"
      - "configs/labels.cfg"
    outputs:
      - "${vars.work}/models/gum/labels/model-best"

  - name: transfer-mctb
    help: "Open counterparts of the paper's three transfer settings"
    script:
      - python -m scripts transfer mctb --work "${vars.work}"
    deps:
      - "${vars.work}/models/mctb/labels/model-best"
      - "${vars.work}/models/gum/labels/model-best"
      - "${vars.work}/corpus/sinica/test.spacy"
      - "${vars.work}/corpus/sequoia-sud/test.spacy"
    outputs:
      - "${vars.work}/results/transfer-mctb.json"

  # ---- The paper on your licensed treebanks

  - name: prepare-ptb
    help: "Prepare your PTB copy with the paper's split"
    script:
      - python -m scripts check-licensed ptb "${vars.ptb}" "${vars.ptb_deps}"
      - python -m spacy_headedness prepare "${vars.ptb}" --deps "${vars.ptb_deps}" --split ${vars.ptb_split}:train
        --skip-bad --drop-sentences --output "${vars.work}/corpus/ptb/train.spacy"
      - python -m spacy_headedness prepare "${vars.ptb}" --deps "${vars.ptb_deps}" --split ${vars.ptb_split}:dev
        --skip-bad --drop-sentences --output "${vars.work}/corpus/ptb/dev.spacy"
      - python -m spacy_headedness prepare "${vars.ptb}" --deps "${vars.ptb_deps}" --split ${vars.ptb_split}:test
        --skip-bad --output "${vars.work}/corpus/ptb/test.spacy"
    outputs:
      - "${vars.work}/corpus/ptb"

  - name: train-ptb
    help: "Train the two Thinc models on the PTB"
    script:
      - python -m scripts configure configs/labels.cfg "${vars.work}/configs/labels.cfg" --steps ${vars.steps}
      - python -m scripts configure configs/context.cfg "${vars.work}/configs/context.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/labels.cfg" --output "${vars.work}/models/ptb/labels"
        --paths.train "${vars.work}/corpus/ptb/train.spacy" --paths.dev "${vars.work}/corpus/ptb/dev.spacy"
      - python -m spacy train "${vars.work}/configs/context.cfg" --output "${vars.work}/models/ptb/context"
        --paths.train "${vars.work}/corpus/ptb/train.spacy" --paths.dev "${vars.work}/corpus/ptb/dev.spacy"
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
      - python -m scripts configure "${vars.bert}" "${vars.work}/configs/bert.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/bert.cfg" --output "${vars.work}/models/ptb/bert" --gpu-id ${vars.gpu}
        --paths.train "${vars.work}/corpus/ptb/train.spacy" --paths.dev "${vars.work}/corpus/ptb/dev.spacy"
      - python -m scripts require "${vars.work}/models/ptb/bert/model-best" spacy-transformers
    deps:
      - "${vars.work}/corpus/ptb"
      - "${vars.bert}"
    outputs:
      - "${vars.work}/models/ptb/bert/model-best"

  - name: heads-ptb
    help: "Experiments 1 and 3 on the PTB"
    script:
      - python -m scripts heads ptb --work "${vars.work}"
    deps:
      - "${vars.work}/models/ptb"
    outputs:
      - "${vars.work}/results/heads-ptb.json"

  - name: parse-ptb
    help: "Experiment 2 on the PTB, with the paper's encoder, on a GPU"
    script:
      - python -m scripts parsing ptb --config "${vars.parser_en}" --seeds ${vars.seeds} --work "${vars.work}"
    deps:
      - "${vars.work}/models/ptb/bert/model-best"
      - "${vars.parser_en}"
    outputs:
      - "${vars.work}/results/parsing-ptb.json"

  - name: prepare-ctb
    help: "Prepare your CTB copy with the paper's split"
    script:
      - python -m scripts check-licensed ctb "${vars.ctb}" "${vars.ctb_deps}"
      - python -m spacy_headedness prepare "${vars.ctb}" --deps "${vars.ctb_deps}" --split ctb:train
        --skip-bad --drop-sentences --output "${vars.work}/corpus/ctb/train.spacy"
      - python -m spacy_headedness prepare "${vars.ctb}" --deps "${vars.ctb_deps}" --split ctb:dev
        --skip-bad --drop-sentences --output "${vars.work}/corpus/ctb/dev.spacy"
      - python -m spacy_headedness prepare "${vars.ctb}" --deps "${vars.ctb_deps}" --split ctb:test
        --skip-bad --output "${vars.work}/corpus/ctb/test.spacy"
    outputs:
      - "${vars.work}/corpus/ctb"

  - name: train-ctb
    help: "Train the two Thinc models on the CTB"
    script:
      - python -m scripts configure configs/labels.cfg "${vars.work}/configs/labels.cfg" --steps ${vars.steps}
      - python -m scripts configure configs/context.cfg "${vars.work}/configs/context.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/labels.cfg" --output "${vars.work}/models/ctb/labels" --nlp.lang zh
        --paths.train "${vars.work}/corpus/ctb/train.spacy" --paths.dev "${vars.work}/corpus/ctb/dev.spacy"
      - python -m spacy train "${vars.work}/configs/context.cfg" --output "${vars.work}/models/ctb/context" --nlp.lang zh
        --paths.train "${vars.work}/corpus/ctb/train.spacy" --paths.dev "${vars.work}/corpus/ctb/dev.spacy"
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
      - python -m scripts configure "${vars.bert}" "${vars.work}/configs/bert.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/bert.cfg" --output "${vars.work}/models/ctb/bert" --nlp.lang zh --gpu-id ${vars.gpu}
        --paths.train "${vars.work}/corpus/ctb/train.spacy" --paths.dev "${vars.work}/corpus/ctb/dev.spacy"
      - python -m scripts require "${vars.work}/models/ctb/bert/model-best" spacy-transformers
    deps:
      - "${vars.work}/corpus/ctb"
      - "${vars.bert}"
    outputs:
      - "${vars.work}/models/ctb/bert/model-best"

  - name: heads-ctb
    help: "Experiments 1 and 3 on the CTB"
    script:
      - python -m scripts heads ctb --work "${vars.work}"
    deps:
      - "${vars.work}/models/ctb"
    outputs:
      - "${vars.work}/results/heads-ctb.json"

  - name: parse-ctb
    help: "Experiment 2 on the CTB, with the paper's encoder, on a GPU"
    script:
      - python -m scripts parsing ctb --config "${vars.parser_zh}" --seeds ${vars.seeds} --work "${vars.work}"
    deps:
      - "${vars.work}/models/ctb/bert/model-best"
      - "${vars.parser_zh}"
    outputs:
      - "${vars.work}/results/parsing-ctb.json"

  - name: prepare-ftb
    help: "Prepare the test part of your SPMRL French copy"
    script:
      - python -m scripts split-ftb "${vars.ftb}" --work "${vars.work}"
      - python -m spacy_headedness prepare "${vars.work}/splits/ftb/test.mrg" --skip-bad
        --deps "${vars.work}/splits/ftb/test.conll" --output "${vars.work}/corpus/ftb/test.spacy"
    outputs:
      - "${vars.work}/corpus/ftb"

  - name: prepare-sinica
    help: "Prepare the Sinica sample alone"
    script:
      - python -m scripts split sinica
        --corpora "${vars.corpora}" --verify ${vars.verify} --work "${vars.work}"
      - python -m spacy_headedness prepare "${vars.work}/splits/sinica/train.mrg"
        --output "${vars.work}/corpus/sinica/train.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/sinica/dev.mrg"
        --output "${vars.work}/corpus/sinica/dev.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/sinica/test.mrg"
        --output "${vars.work}/corpus/sinica/test.spacy"
    outputs:
      - "${vars.work}/corpus/sinica"

  - name: transfer-paper
    help: "The paper's three transfer settings"
    script:
      - python -m scripts transfer paper --work "${vars.work}"
    deps:
      - "${vars.work}/models/ptb"
      - "${vars.work}/models/ctb"
      - "${vars.work}/corpus/ftb"
      - "${vars.work}/corpus/sinica"
    outputs:
      - "${vars.work}/results/transfer-paper.json"

  # ---- Slow runs of the paper's experiments on open data

  - name: parse-gum
    help: "Experiment 2 on GUM, with the small encoder"
    script:
      - python -m scripts parsing gum --finder en_ud --config "${vars.parser}" --seeds ${vars.seeds} --work "${vars.work}"
    deps:
      - "${vars.work}/corpus/gum"
      - "${vars.parser}"
    outputs:
      - "${vars.work}/results/parsing-gum.json"

  - name: bert-sinica
    help: "Train the paper's classifier on Sinica, cut down for a CPU"
    script:
      - python -m scripts configure "${vars.bert_cpu}" "${vars.work}/configs/bert.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/bert.cfg" --output "${vars.work}/models/sinica/bert" --nlp.lang zh --gpu-id ${vars.gpu}
        --paths.train "${vars.work}/corpus/sinica/train.spacy" --paths.dev "${vars.work}/corpus/sinica/dev.spacy"
      - python -m scripts require "${vars.work}/models/sinica/bert/model-best" spacy-transformers
    deps:
      - "${vars.work}/corpus/sinica"
      - "${vars.bert_cpu}"
    outputs:
      - "${vars.work}/models/sinica/bert/model-best"

  # ---- The bundled finders

  - name: train-bundled
    help: "Train en_clear, and the recipe of en_ud on GUM alone"
    script:
      - python -m scripts configure configs/en_ud.cfg "${vars.work}/configs/en_ud.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/en_ud.cfg" --output "${vars.work}/models/gum/en_ud"
        --paths.train "${vars.work}/corpus/gum/train.spacy" --paths.dev "${vars.work}/corpus/gum/dev.spacy"
      - python -m scripts configure configs/en_clear.cfg "${vars.work}/configs/en_clear.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/en_clear.cfg" --output "${vars.work}/models/craft/en_clear"
        --paths.train "${vars.work}/corpus/craft/train.spacy" --paths.dev "${vars.work}/corpus/craft/dev.spacy"
    deps:
      - "${vars.work}/corpus/gum"
      - "${vars.work}/corpus/craft"
      - "configs/en_ud.cfg"
      - "configs/en_clear.cfg"
    outputs:
      - "${vars.work}/models/gum/en_ud/model-best"
      - "${vars.work}/models/craft/en_clear/model-best"

  - name: bundle
    help: "Put both into the package, with their cards. The workflow en-ud builds a better en_ud."
    script:
      - python -m scripts bundle "${vars.bundle}" --work "${vars.work}"
    deps:
      - "${vars.work}/models/gum/en_ud/model-best"
      - "${vars.work}/models/craft/en_clear/model-best"
    outputs:
      - "${vars.bundle}/en_ud.msgpack"
      - "${vars.bundle}/en_clear.msgpack"
      - "${vars.work}/results/models.json"

  - name: prepare-ewt
    help: "Induce heads on the trees that the teacher of en_mini has made for EWT"
    script:
      - python -m spacy_headedness prepare "${vars.work}/en_mini/silver/ewt-train.mrg"
        --deps "${vars.corpora}/ewt/en_ewt-ud-train.conllu" --output "${vars.work}/corpus/ewt/train.spacy"
      - python -m spacy_headedness prepare "${vars.work}/en_mini/silver/ewt-dev.mrg"
        --deps "${vars.corpora}/ewt/en_ewt-ud-dev.conllu" --output "${vars.work}/corpus/ewt/dev.spacy"
    deps:
      - "${vars.work}/en_mini/silver"
    outputs:
      - "${vars.work}/corpus/ewt"

  - name: train-en-ud
    help: "Train en_ud on GUM and EWT, with more names and rare constructions, and last on GUM alone"
    script:
      - python -m scripts.en_ud gather "${vars.work}/en_ud/train.spacy"
        --corpora "${vars.corpora}" --verify ${vars.verify} --work "${vars.work}"
      - python -m scripts configure configs/en_ud.cfg "${vars.work}/configs/en_ud.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/en_ud.cfg" --output "${vars.work}/en_ud/model"
        --paths.train "${vars.work}/en_ud/train.spacy" --paths.dev "${vars.work}/corpus/gum/dev.spacy"
      - python -m scripts.en_ud finish "${vars.work}/en_ud/model/model-best" "${vars.work}/en_ud/finished.msgpack"
        --corpora "${vars.corpora}" --verify ${vars.verify} --steps ${vars.steps} --work "${vars.work}"
    deps:
      - "${vars.work}/corpus/gum"
      - "${vars.work}/corpus/ewt"
      - "configs/en_ud.cfg"
    outputs:
      - "${vars.work}/en_ud/finished.msgpack"

  - name: bundle-en-ud
    help: "Put en_ud into the package, with its card"
    script:
      - python -m scripts.en_ud bundle "${vars.work}/en_ud/finished.msgpack" "${vars.bundle}" --work "${vars.work}"
    deps:
      - "${vars.work}/en_ud/finished.msgpack"
    outputs:
      - "${vars.bundle}/en_ud.msgpack"
      - "${vars.work}/results/en_ud.json"

  - name: en-words
    help: "Build the word vectors that en_ud reads (needs en_core_web_lg and wordfreq)"
    script:
      - python -m scripts.en_ud vectors "${vars.work}/en_words.npz"
        --corpora "${vars.corpora}" --verify ${vars.verify}
    outputs:
      - "${vars.work}/en_words.npz"

  - name: train-zh-sd
    help: "Train zh_sd's heads and then its converter, on MCTB and variants of its trees"
    script:
      - python -m scripts.zh_sd vary --work "${vars.work}"
      - python -m scripts configure configs/zh_sd_heads.cfg "${vars.work}/configs/zh_sd_heads.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/zh_sd_heads.cfg" --output "${vars.work}/zh_sd/heads"
        --paths.train "${vars.work}/zh_sd/heads.spacy" --paths.dev "${vars.work}/corpus/mctb/dev.spacy"
      - python -m scripts configure configs/zh_sd.cfg "${vars.work}/configs/zh_sd.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/zh_sd.cfg" --output "${vars.work}/zh_sd/arcs"
        --paths.train "${vars.work}/zh_sd/arcs.spacy" --paths.dev "${vars.work}/corpus/mctb/dev.spacy"
        --paths.heads "${vars.work}/zh_sd/heads/model-best"
    deps:
      - "${vars.work}/corpus/mctb"
      - "configs/zh_sd_heads.cfg"
      - "configs/zh_sd.cfg"
    outputs:
      - "${vars.work}/zh_sd/arcs/model-best"

  - name: bundle-zh-sd
    help: "Put zh_sd into the package, with its card"
    script:
      - python -m scripts.zh_sd bundle "${vars.work}/zh_sd/arcs/model-best" "${vars.bundle}" --work "${vars.work}"
    deps:
      - "${vars.work}/zh_sd/arcs/model-best"
    outputs:
      - "${vars.bundle}/zh_sd.msgpack"
      - "${vars.work}/results/zh_sd.json"

  - name: domains
    help: "Score the recipe of zh_sd on each domain of MCTB, left out of training"
    script:
      - python -m scripts.zh_sd domains --steps ${vars.steps} --work "${vars.work}"
    deps:
      - "${vars.work}/corpus/mctb"
      - "configs/zh_sd_heads.cfg"
      - "configs/zh_sd.cfg"
    outputs:
      - "${vars.work}/results/domains.json"

  - name: genres
    help: "Score the recipe of en_ud on GUM genres that are left out of training"
    script:
      - python -m scripts genres --corpora "${vars.corpora}" --steps ${vars.steps} --work "${vars.work}"
    deps:
      - "${vars.work}/corpus/gum"
    outputs:
      - "${vars.work}/results/genres.json"

  # ---- The bundled parser

  - name: fetch-encoders
    help: "Fetch the encoders of en_mini and its teacher (needs en_core_web_trf)"
    script:
      - python -m scripts.en_mini encoders "${vars.work}/en_mini"
    outputs:
      - "${vars.work}/en_mini/teacher-encoder"
      - "${vars.work}/en_mini/student-encoder"

  - name: train-teacher
    help: "Train a parser on the frozen large encoder, and let it parse EWT and the raw text"
    script:
      - python -m scripts.en_mini gather "${vars.work}/en_mini" --corpora "${vars.corpora}" --verify ${vars.verify}
      - python -m scripts.en_mini vectors "${vars.work}/en_mini"
      - python -m scripts.en_mini teacher "${vars.work}/en_mini" --steps ${vars.steps}
      - python -m scripts.en_mini silver "${vars.work}/en_mini"
    deps:
      - "${vars.work}/en_mini/teacher-encoder"
    outputs:
      - "${vars.work}/en_mini/teacher.pt"
      - "${vars.work}/en_mini/silver"

  - name: distil-en-mini
    help: "Distil the teacher into a small benepar model"
    script:
      - python -m scripts.en_mini student "${vars.work}/en_mini" --steps ${vars.steps}
    deps:
      - "${vars.work}/en_mini/teacher.pt"
    outputs:
      - "${vars.work}/en_mini/student"

  - name: bundle-en-mini
    help: "Export it into the package, with its card"
    script:
      - python -m spacy_headedness export-parser "${vars.work}/en_mini/student" --int8
        --output "${vars.bundle}/en_mini"
      - python -m scripts.en_mini card "${vars.bundle}/en_mini" --corpora "${vars.corpora}" --verify ${vars.verify}
    deps:
      - "${vars.work}/en_mini/student"
    outputs:
      - "${vars.bundle}/en_mini"
      - "${vars.bundle}/en_mini.md"

  # ---- From raw text to anchors

  - name: build-pipeline
    help: "Train a small parser on GUM, and assemble a pipeline from text to heads"
    script:
      - python -m scripts pipeline "${vars.work}/pipeline" --config "${vars.parser}" --work "${vars.work}"
    deps:
      - "${vars.work}/corpus/gum"
      - "${vars.parser}"
    outputs:
      - "${vars.work}/pipeline"
      - "${vars.work}/results/pipeline.json"

  - name: package-pipeline
    help: "Build an installable package of that pipeline"
    script:
      - python -m spacy package "${vars.work}/pipeline" "${vars.work}/packages"
        --name heads_sm --version 0.1.0 --build sdist,wheel --force
    deps:
      - "${vars.work}/pipeline"
    outputs:
      - "${vars.work}/packages/en_heads_sm-0.1.0"

  - name: anchors
    help: "Score that pipeline's anchors on GUM's entity mentions (needs en_core_web_sm)"
    script:
      - python -m scripts.anchors --model "${vars.work}/pipeline/constituency_parser"
        --corpora "${vars.corpora}" --work "${vars.work}"
    deps:
      - "${vars.work}/pipeline"
    outputs:
      - "${vars.work}/results/anchors.json"

  - name: score-anchors
    help: "Score the anchors behind en_mini in the same way (needs en_core_web_sm)"
    script:
      - python -m scripts.anchors --name anchors-en_mini --corpora "${vars.corpora}" --work "${vars.work}"
    outputs:
      - "${vars.work}/results/anchors-en_mini.json"

  - name: score-sentences
    help: "Score sentence splitting on GUM's text, wrapped and unwrapped"
    script:
      - python -m scripts.sentence_breaks --corpora "${vars.corpora}" --work "${vars.work}"
    outputs:
      - "${vars.work}/results/sentences.json"

  - name: prepare-mentions
    help: "Run the two pipes over GUM's raw text, and save the Docs with their entity mentions"
    script:
      - python -m scripts.mention_typing prepare --corpora "${vars.corpora}" --work "${vars.work}"
    outputs:
      - "${vars.work}/corpus/gum-mentions"

  - name: train-spancat
    help: "Train spancat to type them, with spaCy's usual reducer and with head_reducer, three seeds each"
    script:
      - python -m scripts configure configs/span_types_mean_max.cfg "${vars.work}/configs/span_types_mean_max.cfg" --steps ${vars.steps}
      - python -m scripts configure configs/span_types.cfg "${vars.work}/configs/span_types.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/span_types_mean_max.cfg" --system.seed 0 --output "${vars.work}/models/gum-mentions/mean_max-0"
        --paths.train "${vars.work}/corpus/gum-mentions/train.spacy" --paths.dev "${vars.work}/corpus/gum-mentions/dev.spacy"
      - python -m spacy train "${vars.work}/configs/span_types_mean_max.cfg" --system.seed 1 --output "${vars.work}/models/gum-mentions/mean_max-1"
        --paths.train "${vars.work}/corpus/gum-mentions/train.spacy" --paths.dev "${vars.work}/corpus/gum-mentions/dev.spacy"
      - python -m spacy train "${vars.work}/configs/span_types_mean_max.cfg" --system.seed 2 --output "${vars.work}/models/gum-mentions/mean_max-2"
        --paths.train "${vars.work}/corpus/gum-mentions/train.spacy" --paths.dev "${vars.work}/corpus/gum-mentions/dev.spacy"
      - python -m spacy train "${vars.work}/configs/span_types.cfg" --system.seed 0 --output "${vars.work}/models/gum-mentions/head-0"
        --paths.train "${vars.work}/corpus/gum-mentions/train.spacy" --paths.dev "${vars.work}/corpus/gum-mentions/dev.spacy"
      - python -m spacy train "${vars.work}/configs/span_types.cfg" --system.seed 1 --output "${vars.work}/models/gum-mentions/head-1"
        --paths.train "${vars.work}/corpus/gum-mentions/train.spacy" --paths.dev "${vars.work}/corpus/gum-mentions/dev.spacy"
      - python -m spacy train "${vars.work}/configs/span_types.cfg" --system.seed 2 --output "${vars.work}/models/gum-mentions/head-2"
        --paths.train "${vars.work}/corpus/gum-mentions/train.spacy" --paths.dev "${vars.work}/corpus/gum-mentions/dev.spacy"
    deps:
      - "${vars.work}/corpus/gum-mentions"
      - "configs/span_types_mean_max.cfg"
      - "configs/span_types.cfg"
    outputs:
      - "${vars.work}/models/gum-mentions"

  - name: score-spancat
    help: "Compare the two reducers"
    script:
      - python -m scripts.mention_typing report mean_max-0 mean_max-1 mean_max-2 head-0 head-1 head-2
        --work "${vars.work}"
    deps:
      - "${vars.work}/corpus/gum-mentions"
      - "${vars.work}/models/gum-mentions"
    outputs:
      - "${vars.work}/results/spancat.json"

  # ---- Heads from dependencies alone, on French

  - name: prepare-french
    help: "Split Sequoia, and induce heads on its gold trees, for comparison"
    script:
      - python -m scripts split sequoia-ud
        --corpora "${vars.corpora}" --verify ${vars.verify} --work "${vars.work}"
      - python -m spacy_headedness prepare "${vars.work}/splits/sequoia-ud/train.mrg"
        --deps "${vars.work}/splits/sequoia-ud/train.conll" --output "${vars.work}/corpus/sequoia-ud/train.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/sequoia-ud/dev.mrg"
        --deps "${vars.work}/splits/sequoia-ud/dev.conll" --output "${vars.work}/corpus/sequoia-ud/dev.spacy"
      - python -m spacy_headedness prepare "${vars.work}/splits/sequoia-ud/test.mrg"
        --deps "${vars.work}/splits/sequoia-ud/test.conll" --output "${vars.work}/corpus/sequoia-ud/test.spacy"
    outputs:
      - "${vars.work}/splits/sequoia-ud"
      - "${vars.work}/corpus/sequoia-ud"

  - name: train-parser-french
    help: "Train a small parser on Sequoia's training trees"
    script:
      - python -m scripts.cut_encoder "${vars.encoder_fr}" "${vars.work}/encoders/fr" --layers ${vars.encoder_fr_layers}
      - python -m spacy_headedness train-parser "${vars.work}/splits/sequoia-ud/train.mrg" "${vars.work}/splits/sequoia-ud/dev.mrg"
        --config "${vars.parser_fr}" --encoder "${vars.work}/encoders/fr" --output "${vars.work}/models/sequoia-ud/parser"
    deps:
      - "${vars.work}/splits/sequoia-ud"
      - "${vars.parser_fr}"
    outputs:
      - "${vars.work}/models/sequoia-ud/parser/model-best"

  - name: parse-french
    help: "Parse the UD treebank's own tokens, and induce heads on those trees"
    script:
      - python -m spacy_headedness prepare --parser "${vars.work}/models/sequoia-ud/parser/model-best"
        --deps "${vars.work}/splits/sequoia-ud/train.conll" --output "${vars.work}/corpus/sequoia-parsed/train.spacy"
      - python -m spacy_headedness prepare --parser "${vars.work}/models/sequoia-ud/parser/model-best"
        --deps "${vars.work}/splits/sequoia-ud/dev.conll" --output "${vars.work}/corpus/sequoia-parsed/dev.spacy"
      - python -m spacy_headedness prepare --parser "${vars.work}/models/sequoia-ud/parser/model-best"
        --deps "${vars.work}/splits/sequoia-ud/test.conll" --output "${vars.work}/corpus/sequoia-parsed/test.spacy"
    deps:
      - "${vars.work}/models/sequoia-ud/parser/model-best"
    outputs:
      - "${vars.work}/corpus/sequoia-parsed"

  - name: train-french
    help: "Train one finder on the parser's trees, and one on the gold trees"
    script:
      - python -m scripts configure configs/context.cfg "${vars.work}/configs/context.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/context.cfg" --output "${vars.work}/models/sequoia-parsed/context" --nlp.lang fr
        --paths.train "${vars.work}/corpus/sequoia-parsed/train.spacy" --paths.dev "${vars.work}/corpus/sequoia-parsed/dev.spacy"
      - python -m spacy train "${vars.work}/configs/context.cfg" --output "${vars.work}/models/sequoia-ud/context" --nlp.lang fr
        --paths.train "${vars.work}/corpus/sequoia-ud/train.spacy" --paths.dev "${vars.work}/corpus/sequoia-ud/dev.spacy"
    deps:
      - "${vars.work}/corpus/sequoia-parsed"
      - "${vars.work}/corpus/sequoia-ud"
      - "configs/context.cfg"
    outputs:
      - "${vars.work}/models/sequoia-parsed/context/model-best"
      - "${vars.work}/models/sequoia-ud/context/model-best"

  - name: score-french
    help: "Score both finders on Sequoia's gold test trees, and on the parser's"
    script:
      - python -m scripts.french --work "${vars.work}"
    deps:
      - "${vars.work}/models/sequoia-parsed/context/model-best"
      - "${vars.work}/models/sequoia-ud/context/model-best"
    outputs:
      - "${vars.work}/results/french.json"

  # ---- Other ways to find arcs and heads

  - name: train-arcs
    help: "Train the whole-sentence converters on GUM"
    script:
      - python -m scripts configure configs/arcs_selection.cfg "${vars.work}/configs/arcs_selection.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/arcs_selection.cfg" --output "${vars.work}/models/gum/arcs_selection"
        --paths.train "${vars.work}/corpus/gum/train.spacy" --paths.dev "${vars.work}/corpus/gum/dev.spacy"
      - python -m scripts configure configs/arcs_margin.cfg "${vars.work}/configs/arcs_margin.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/arcs_margin.cfg" --output "${vars.work}/models/gum/arcs_margin"
        --paths.train "${vars.work}/corpus/gum/train.spacy" --paths.dev "${vars.work}/corpus/gum/dev.spacy"
      - python -m scripts configure configs/arcs_plain.cfg "${vars.work}/configs/arcs_plain.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/arcs_plain.cfg" --output "${vars.work}/models/gum/arcs_plain"
        --paths.train "${vars.work}/corpus/gum/train.spacy" --paths.dev "${vars.work}/corpus/gum/dev.spacy"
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
      - python -m scripts configure "${vars.arcs_bert}" "${vars.work}/configs/arcs_bert.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/arcs_bert.cfg" --output "${vars.work}/models/gum/arcs_bert"
        --paths.train "${vars.work}/corpus/gum/train.spacy" --paths.dev "${vars.work}/corpus/gum/dev.spacy"
    deps:
      - "${vars.work}/corpus/gum"
      - "${vars.arcs_bert}"
    outputs:
      - "${vars.work}/models/gum/arcs_bert/model-best"

  - name: score-arcs
    help: "Compare them with the converter of en_ud"
    script:
      - python -m scripts arcs --work "${vars.work}"
    deps:
      - "${vars.work}/models/gum"
    outputs:
      - "${vars.work}/results/arcs.json"

  - name: train-probe
    help: "Train the structural probes on GUM"
    script:
      - python -m scripts configure "${vars.probe}" "${vars.work}/configs/probe.cfg" --steps ${vars.steps}
      - python -m spacy train "${vars.work}/configs/probe.cfg" --output "${vars.work}/models/gum/probe"
        --paths.train "${vars.work}/corpus/gum/train.spacy" --paths.dev "${vars.work}/corpus/gum/dev.spacy"
    deps:
      - "${vars.work}/corpus/gum"
      - "${vars.probe}"
    outputs:
      - "${vars.work}/models/gum/probe/model-best"

  - name: score-probe
    help: "Score the probes, and the depth probe as a finder in three languages"
    script:
      - python -m scripts probe --work "${vars.work}"
    deps:
      - "${vars.work}/models/gum/probe/model-best"
      - "${vars.work}/models/gum/labels/model-best"
    outputs:
      - "${vars.work}/results/probe.json"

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
  - {dest: "assets/corpora/masc/src/main/resources/Propbank/117CWL009.mrg.txt", url: "${vars.masc_url}/117CWL009.mrg.txt", checksum: "99fe8c20e313a9572a9f95a69d548795"}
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
