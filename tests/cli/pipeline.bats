#!/usr/bin/env bats
load helpers

write_pipeline() {
    cat >study.yaml <<'END'
runs: 5
seed: 7
sfgen: {nodes: 500, m: 3}
cases:
  "it's $(plain)": {}
  losing: {c: 1}
sweep: {p: [0, 0.5]}
outputs:
  growth.sf.gz: sfcat
  paths.tsv: {sfpath: {at: [100, 500]}}
  means.tsv: [paths.tsv, sfstat]
  fits.tsv: [sfdegree, sffit: {plain: true, bootstrap: 5}]
  theory.tsv: sftheory
END
}

assert_same_tables() {
    for file in "$1"/*.tsv; do cmp "$file" "$2/${file##*/}"; done
}

@test "one stream feeds several analyzers and is recorded, with a seed and columns for each case" {
    write_pipeline
    sfrun study.yaml
    assert_equal "$(grep -c . results/paths.tsv) $(cut -f 2 results/paths.tsv | sort -u | grep -c '^[0-9]')" "41 4"
    assert_equal "$(sed -n '1p;$p' results/means.tsv | get_columns case p time runs)" "losing 0.5 500 5"
    sfpath --at 100,500 results/growth.sf.gz | cmp - <(cut -f 1-4,7- results/paths.tsv)
}

@test "a dry run, the recorded pipeline and any sharding give the same tables" {
    write_pipeline
    sfrun study.yaml
    sfrun study.yaml --dry-run --out 'dry run' >script
    [[ ! -e 'dry run' ]]
    bash script
    assert_same_tables results 'dry run'
    sfrun results/pipeline.yaml --out again --blocks 1 -j 1
    assert_same_tables results again
    for task in 0 1; do sfrun study.yaml --out tasks --task $task --tasks 2; done
    sfrun study.yaml --out tasks 2>&1 | grep 'from 0 of'
    assert_same_tables results tasks
}

@test "a .csv output has the cells of the .tsv output, when merged, read by a stage or reported" {
    cat >study.yaml <<'END'
runs: 3
seed: 1
sfgen: {nodes: 200}
sfdegree: {summary: true}
cases: {"a, \"b\"": {m: 2}, "=1+1": {m: 3}}
outputs:
  merged.tsv: sfdegree
  merged.csv: sfdegree
  means.tsv: [merged.tsv, sfstat]
  means.csv: [merged.csv, sfstat]
  piped.csv: [sfdegree, sfstat]
  mixed.tsv: [merged.csv, sfstat]
verdicts: [means.tsv, means.csv]
END
    sfrun study.yaml >verdicts
    "$PYTHON" -c 'import csv
for name, row_count in ("merged", 7), ("means", 3):
    with open(f"results/{name}.csv") as actual, open(f"results/{name}.tsv") as expected:
        rows = list(csv.reader(actual))
        assert len(rows) == row_count and rows == list(csv.reader(expected, delimiter="\t")), rows'
    cmp results/means.csv results/piped.csv
    cmp results/means.tsv results/mixed.tsv
    assert_equal "$(sed -n '/^means.csv/,/^The report/p' verdicts | sed '1d;$d')" \
        "$(sed -n '/^means.tsv/,/^means.csv/p' verdicts | sed '1d;$d')"
    assert_equal "$(grep -c '>=1+1</td>' results/report.html)" "$(grep -c '>a, &quot;b&quot;</td>' results/report.html)"
    grep '>=1+1</td>' results/report.html
    sfrun study.yaml --dry-run --out script | bash
    cmp results/merged.csv script/merged.csv
}

@test "a rerun builds only missing or changed outputs" {
    write_pipeline
    sed -i '/^seed/d; /growth/d' study.yaml
    sfrun study.yaml
    sfrun study.yaml 2>&1 | grep 'built 0 of 4 outputs, from 0 of'
    rm results/means.tsv
    sfrun study.yaml 2>&1 | grep 'built 1 of 4 outputs, from 0 of'
    sed -i 's/0, 0.5/0, 0.5, 1/' study.yaml
    sfrun study.yaml -q
    sfrun study.yaml --set sfpath.histogram=true 2>&1 | grep 'built 2 of 4 outputs'
    sfgen -n 100 >log
    echo '{input: log, outputs: {n.tsv: sfcluster}}' >data.yaml
    sfrun data.yaml --out data
    sfgen -n 200 >log
    sfrun data.yaml --out data
    assert_equal "$(get_columns nodes <data/n.tsv)" 200
}

@test "the pipeline file is validated before any stage runs" {
    while IFS='|' read -r text message; do
        # shellcheck disable=SC2059
        printf "outputs:\n  first.tsv: sfdegree\n$text" >bad.yaml
        assert_fails 2 "bad.yaml:$message" sfrun bad.yaml
        [[ ! -e results ]]
    done <<'END'
swep: {m: [1]}|3:1: .*did you mean 'sweep'
  b.tsv: sfpaht|3:10: .*did you mean 'sfpath'
  b.tsv: /bin/sh|3:10: .*neither a tool
  b.tsv: {sfpath: {sampels: 5}}|3:20: .*did you mean 'samples'
  b.tsv: {sfpath: {output: /tmp/x}}|3:20: sfrun sets 'output'
  b.tsv: {sfpath: {config: other.yaml}}|3:20: .*command line only
  b.tsv: {sfpath: {at: soon}}|3:11: sfpath: --at
  b.tsv: sfstat|3:10: sfstat takes a table, but gets networks
  ../b.tsv: sfpath|3:3: .*cannot name a result
  first.tsv: sfpath|3:3: duplicate key
sweep: {p: [0, 2]}|3:16: -p must be
sweep: {m: [5, 50]}\nsfgen: {m0: 10}|3:8: sfgen: -m .50. must not exceed the initial node count
input: absent.txt|3:8: cannot read
include: {again: bad.yaml}|3:11: .*cycle
END
}

@test "a user's pipeline.yaml in the output directory is not replaced" {
    echo 'outputs: {a.tsv: sfdegree}' >pipeline.yaml
    assert_fails 1 'would replace this' sfrun pipeline.yaml --out .
}

@test "a failed stage fails the run with its message, and leaves no result" {
    echo '{sfgen: {nodes: 1e6}, outputs: {a.tsv: sfdegree, b.tsv: {sfpath: {at: 5}}}}' >study.yaml
    assert_fails 1 'sfpath: stdin: --at 5 is outside' sfrun study.yaml
    assert_equal "$(find results -type f ! -path "*/.sfrun/*")" results/pipeline.yaml
}

@test "SIGTERM leaves no child process and no partial output" {
    echo '{runs: 1e6, sfgen: {nodes: 123457}, outputs: {a.tsv: sfdegree, log.sf.gz: sfcat}}' >study.yaml
    run timeout --foreground --preserve-status -s TERM 1 sfrun study.yaml
    assert_equal "$status $(find results -type f ! -path "*/.sfrun/*")" "143 results/pipeline.yaml"
    run ! grep -qs 'nodes=12345[7]' /proc/[0-9]*/cmdline
}

@test "sfplot has defaults for sfnet tables, and writes every image format" {
    sfgen --runs 2 --seed 1 >log
    sfdegree log | sfplot | grep 'degree k'
    sfpath --at 100,1000 log | sfstat | sfplot --script >script
    grep -x 'set logscale x' script
    grep 'with vectors' script
    run ! grep 'logscale y' script
    sfcluster --by-degree log | sfplot -o c.png
    sfpath --histogram log | sfplot -o d.pdf
    assert_equal "$(head -c 4 c.png | tail -c 3) $(head -c 4 d.pdf)" "PNG %PDF"
    sfdegree --pool log | tee degrees | sffit >fits
    sfplot degrees --overlay fits --overlay <(sftheory log --degree) --script | grep -c 'keyentry with lines' | grep -x 4
    assert_fails 1 'no row of this overlay matches' sfplot degrees --overlay <(sftheory -m 2 --degree)
    assert_fails 1 "no column 'z'" sfplot -y z degrees
    assert_fails 2 'use the extension' sfplot -o figure.jpg degrees
}

@test "no two ticks have the same label" {
    for nodes in 50 500 50000; do
        sfgen -n $nodes --seed 1 | sfdegree | sfplot -o figure.svg
        "$PYTHON" -c 'import xml.etree.ElementTree as tree
groups = [g for g in tree.parse("figure.svg").iter() if g.get("text-anchor") == "end"]
labels = [text for g in groups if (text := "".join(g.itertext()).strip())]
assert len(set(labels)) == len(labels) > 1, labels'
    done
}

@test "labels and titles are escaped for gnuplot" {
    # shellcheck disable=SC2016,SC1003
    for text in '`touch ran`' "'; system('touch ran'); '" '"a_b^2 @x <&> \' "it's \`touch ran\`"; do
        { echo 1 2 | sfdegree --label "$text"; echo 1 2 | sfdegree; } | sfplot --title "$text" -o figure.svg
        "$PYTHON" -c 'import sys, xml.etree.ElementTree as tree
texts = ["".join(e.itertext()).strip() for e in tree.parse("figure.svg").iter() if e.tag.endswith("}text")]
assert texts.count(sys.argv[1]) == 2, texts' "$text"
    done
    [[ ! -e ran ]]
}

@test "--set overrides a stage's and a case's own value" {
    echo '{seed: 1, sfgen: {nodes: 200}, cases: {a: {runs: 3}}, outputs: {k.tsv: {sfdegree: {summary: true, at: 100}}}}' >study.yaml
    sfrun -q study.yaml --set sfdegree.at=50 --set runs=1
    assert_equal "$(get_columns run time <results/k.tsv)" "0 50"
    sfrun -q results/pipeline.yaml --out again
    cmp again/k.tsv results/k.tsv
}

@test "a rerun that fails on a new output keeps the record" {
    echo '{seed: 1, outputs: {a.tsv: sfdegree}}' >study.yaml
    sfrun -q study.yaml
    cp results/pipeline.yaml record
    echo '{seed: 2, outputs: {z.tsv: {sfdegree: {select: nobody}}}}' >study.yaml
    assert_fails 1 'no node matches.*--set sfdegree.OPTION' sfrun -q study.yaml
    cmp record results/pipeline.yaml
}

@test "--task requires a seed" {
    echo '{outputs: {a.tsv: sfdegree}}' >study.yaml
    assert_fails 2 'needs a seed' sfrun study.yaml --task 0 --tasks 2
}

@test "--config resolves paths relative to the file's directory" {
    mkdir study
    print_rows '0 1; 1 2' >study/start.txt
    echo '{sfgen: {from: start.txt, nodes: 4, m: 1}}' >study/grow.yaml
    assert_equal "$(sfgen --config study/grow.yaml | sfdegree --summary | get_columns edges)" 3
}
