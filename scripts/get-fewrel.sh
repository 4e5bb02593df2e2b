#!/usr/bin/env bash
# Downloads FewRel (Han et al. 2018, Gao et al. 2019; CC BY-SA 4.0) into DIR/fewrel. DIR is `datasets` by default.
set -euo pipefail
source=${FEWREL_URL:-https://raw.githubusercontent.com/thunlp/FewRel/278a231/data}
folder=${1:-datasets}/fewrel

mkdir -p "$folder"
for name in train_wiki val_wiki val_pubmed pid2name; do
  file=$folder/$name.json
  if [[ ! -f $file ]]; then
    curl --fail --location --progress-bar --output "$file.partial" "$source/$name.json"
    mv "$file.partial" "$file"
  fi
done
echo "FewRel is in $folder"
