#!/usr/bin/env bash
# write.sh VENV DIRECTORY: has the xlate that is installed in VENV read DIRECTORY/typed, and write DIRECTORY/written.
set -euo pipefail
venv=$(realpath "$1") directory=$(realpath "$2") work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
unset PYTHONPATH
export XLATE_CACHE=$work/cache XLATE_HISTORY=$work/written/history.sqlite
cp -r "$directory/typed/." "$work"
mkdir "$work/written" "$work/settings"
mv "$work/xlate.toml" "$work/settings"
cd "$work"

# Status 1 is a finding, which these programs are meant to give. A file that is refused gives 2.
xlate() { "$venv/bin/xlate" "$@" || [ $? = 1 ]; }

xlate verify suite --toolchain cuda-emu,hip-emu --repeat 3 --expected-failures expected-failures.txt \
  --json written/verify.json
for shard in 1 2; do
  xlate verify suite --toolchain cuda-emu,hip-emu --only only.txt --shard $shard/2 --json written/shard-$shard.json
done
xlate suite select suite --budget 1h --toolchain hip-emu -o written/selected.txt
xlate suite list suite --config settings/xlate.toml --format json > written/suite-list.json
xlate scan suite -o written/scan.json
for format in json csv; do
  xlate microbench --toolchain hip-emu --sizes 4K --repeat 3 --timer device -o written/microbench.$format
done
xlate hipify suite/sum-cuda -o written/sum-hip
xlate hipify uses-rules.cu --rules rules -o by-rules/uses-rules.cu 2> written/uses-rules.txt
cp by-rules/uses-rules.cu written
xlate scan uses-rules.cu --rules rules
xlate record suite/sum-cuda
xlate record suite/sum-cuda -- 5
cp suite/sum-cuda/xlate-recording.json written

# No command prints settings, and `verify --cluster` would submit jobs, so the release's own readers are asked.
"$venv/bin/python" - > written/settings.json <<'END'
import importlib, importlib.util, json, pathlib, msgspec
from xlate.suite import cluster
config = importlib.import_module("xlate.config" if importlib.util.find_spec("xlate.config") else "xlate.project.config")
read = {name.name: config.load(name, pathlib.Path("settings/xlate.toml")) for name in pathlib.Path("suite").iterdir()}
read |= {name.name: cluster.load(name) for name in pathlib.Path("clusters").iterdir()}
print(json.dumps(msgspec.to_builtins(dict(sorted(read.items()))), indent=2))
END

package=$("$venv/bin/python" -c 'import os, xlate; print(os.path.dirname(xlate.__file__))')
sed -i -e "s#$work#/project#g" -e "s#$package#/xlate#g" -e "s#$venv#/venv#g" \
  -e 's#"host_name": ".*"#"host_name": "host"#' written/*.json written/*.txt
rm -rf written/*.lock written/.*.lock "$directory/written"
mv written "$directory"
