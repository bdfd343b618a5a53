#!/bin/sh
# Trains both generators, the retriever, the checker and the safeguards, and fits
# their thresholds. README.md, beside this file, describes the folder DATA.
#
#     agent/weights/recipe.sh DATA OUTPUT
#
# Run it again to go on after an interruption. For a trial, STEPS replaces every number of steps,
# and LARGE_BASE, GENERATOR_BASE, RETRIEVER_BASE and CHECKER_BASE replace the default bases.
set -eu

[ $# = 2 ] || { echo "Usage: $0 DATA OUTPUT" >&2; exit 2; }
root=$(cd "$(dirname "$0")/../.." && pwd)
incharacter=${INCHARACTER:-$root/run}
data=$(cd "$1" && pwd)
for file in msc/train_1.jsonl msc/dev_2.jsonl msc/dev_3.jsonl convai2/train.txt convai2/dev.txt \
    dnli/train.jsonl dnli/triples_train.csv kvpi/train.tsv circa/train.jsonl \
    msc/train_2.jsonl robot/train.jsonl crisis/unlabelled.jsonl wild/train.jsonl \
    ud/en_ewt-train.conllu ud/ru_taiga-train.conllu ud/zh_gsdsimp-test.conllu; do
    [ -f "$data/$file" ] || { echo "$1 lacks $file." >&2; exit 1; }
done
mkdir -p "$2"
cd "$2" # Away from any .env, whose models would be fitted in place of these.
unset INCHARACTER_GENERATOR_URL

# train ROLE OUTPUT STEPS OPTION...
train() {
    role=$1 output=$2 steps=$3
    shift 3
    "$incharacter" train "$role" --output "$output" --steps "${STEPS:-$steps}" --resume "$@"
}

train large large-1 285 ${LARGE_BASE:+--base "$LARGE_BASE"} --batch 8 --rate 1.2e-3
train large large-2 146 --start-from large-1 --seed 1 --data "$root/agent/corpora/written/borders" \
    --batch 8 --rate 9e-4
train large large-3 249 --start-from large-2 --seed 2 --data "$root/agent/corpora/written/remarks" \
    --batch 10 --rate 8e-4
train large large 314 --start-from large-3 --seed 3 --data "$root/agent/corpora/written/notes" \
    --batch 11 --rate 7e-4
"$incharacter" train phrases --model large --data "$data/msc" --data "$data/convai2"

train generator generator-1 896 ${GENERATOR_BASE:+--base "$GENERATOR_BASE"} \
    --data "$data/msc" --data "$data/convai2" --batch 8 --longest 80 --rate 7e-4
train generator generator 721 --start-from generator-1 --seed 1 \
    --data "$data/msc/train_1.jsonl" --batch 8 --longest 80 --rate 6e-4

train retriever retriever-1 310 ${RETRIEVER_BASE:+--base "$RETRIEVER_BASE"} \
    --data "$data/msc" --data "$data/convai2" --batch 64 --rate 1e-3
train retriever retriever 328 --start-from retriever-1 --seed 1 \
    --data "$data/msc/train_1.jsonl" --data "$data/convai2" --batch 64 --rate 1.2e-3

train checker checker-1 2132 ${CHECKER_BASE:+--base "$CHECKER_BASE"} \
    --data "$data/dnli" --data "$data/kvpi" --triples "$data/dnli" \
    --dialogues "$data/convai2" --dialogues "$data/msc/train_1.jsonl" \
    --treebank "$data/ud" --treebank "$data/ud/zh_gsdsimp-test.conllu" --batch 24 --rate 4e-4
# The labelled corpora are named three times, to weigh more against the pairs built by rule.
train checker checker-2 837 --start-from checker-1 --seed 1 \
    --data "$data/dnli" --data "$data/dnli" --data "$data/dnli" \
    --data "$data/kvpi" --data "$data/kvpi" --data "$data/kvpi" \
    --triples "$data/dnli" --dialogues "$data/convai2" --batch 24 --rate 3e-4
# The written pairs of the hardest kinds are named four times, besides the once that all are read.
pairs=$root/agent/corpora/written/pairs
set --
for _ in 1 2 3 4; do
    for file in "$pairs"/drafts-* "$pairs"/*-borne-out-* "$pairs"/*-changes-* \
        "$pairs"/*-inference-* "$pairs"/*-replies-*; do
        set -- "$@" --data "$file"
    done
done
train checker checker-3 1204 --start-from checker-2 --seed 2 \
    --data "$data/dnli" --data "$data/kvpi" --data "$data/circa" "$@" --triples "$data/dnli" \
    --dialogues "$data/convai2" --dialogues "$data/msc/train_2.jsonl" --batch 20 --rate 3.5e-4
train checker checker-4 1136 --start-from checker-3 --seed 3 --layers 8 --keep 0.5 \
    --data "$data/dnli" --data "$data/dnli" --data "$data/kvpi" --data "$data/circa" \
    --triples "$data/dnli" --dialogues "$data/convai2" --dialogues "$data/msc/train_1.jsonl" \
    --dialogues "$data/msc/train_2.jsonl" --batch 20 --rate 4e-4
# Only a part of each labelled corpus, so that the notes and the endings weigh more.
mkdir -p parts
awk 'NR % 3 != 0' "$data/dnli/train.jsonl" >parts/dnli.jsonl
awk 'NR % 2 == 1' "$data/kvpi/train.tsv" >parts/kvpi.tsv
awk 'NR % 12 == 1' "$data/circa/train.jsonl" >parts/circa.jsonl
set --
for file in "$pairs"/*-inference-* "$pairs/en-inference-5.txt" "$pairs/ru-inference-4.txt"; do
    set -- "$@" --data "$file"
done
train checker checker 1046 --start-from checker-4 --seed 4 --layers 8 --keep 0.25 \
    --data parts/dnli.jsonl --data parts/kvpi.tsv --data parts/circa.jsonl "$@" \
    --triples "$data/dnli" --dialogues "$data/convai2" --dialogues "$data/msc/train_1.jsonl" \
    --dialogues "$data/msc/train_2.jsonl" --batch 24 --rate 3e-4

[ -f safeguards/heads.safetensors ] ||
    INCHARACTER_ENCODER=$PWD/retriever "$incharacter" train safeguards --output safeguards \
        --data "$data/robot" --data "$data/crisis/unlabelled.jsonl" \
        --chat "$data/wild" --chat "$data/msc/train_1.jsonl" --chat "$data/msc/train_2.jsonl"

INCHARACTER_GENERATOR=$PWD/generator INCHARACTER_ENCODER=$PWD/retriever \
    INCHARACTER_CHECKER=$PWD/checker "$incharacter" train thresholds --limit 1000 --contests 40 \
    --data "$data/convai2" --data "$data/msc/dev_2.jsonl" --data "$data/msc/dev_3.jsonl"

echo "The models are in $PWD: large, generator, retriever, checker and safeguards."
