#!/usr/bin/env bats
# sfrun and its output directory: the manifest, the cache of parts, the lock, and child processes.
load helpers

# write_pipeline OUTPUTS
write_pipeline() {
    echo "{seed: 1, runs: 4, sfgen: {nodes: 200}, outputs: {$1}}" >study.yaml
}

# wait_until COMMAND...: polls until COMMAND succeeds, with a timeout of 60 seconds
wait_until() {
    for _ in {1..1200}; do
        if "$@"; then return; fi
        sleep 0.05
    done
    false
}

has_exited() {
    [[ ! -e /proc/$1 || $(cut -d ' ' -f 3 "/proc/$1/stat") == Z ]]
}

# Puts a mock gnuplot on PATH. It writes its PID and parent PID to `started`, and exits when `resume` exists.
install_mock_gnuplot() {
    mkdir bin
    cat >bin/gnuplot <<'END'
#!/bin/sh
echo $$ $PPID >pids
mv pids started
for _ in $(seq 1200); do
    if [ -e resume ]; then break; fi
    sleep 0.1
done
echo '<?xml version="1.0"?><svg></svg>'
END
    chmod +x bin/gnuplot
    PATH=$PWD/bin:$PATH
}

@test "sfrun does not replace a file that it did not write" {
    write_pipeline 's.tsv: sfdegree'
    mkdir file link directory directory/s.tsv
    echo x >file/s.tsv
    ln -s absent link/s.tsv
    for out in file link directory; do
        assert_fails 1 "$out/s.tsv: .*not in its manifest" sfrun study.yaml --out $out
        assert_equal "$(ls $out)" s.tsv
    done
    assert_equal "$(cat file/s.tsv) $(readlink link/s.tsv)" "x absent"
}

@test "sfrun does not replace a modified output or record, even of the same size and time" {
    write_pipeline 's.tsv: sfdegree'
    sfrun study.yaml
    for name in s.tsv pipeline.yaml; do
        cp -p results/$name original
        sed '$s/[0-9a-z]/Z/' original | tee modified >results/$name
        touch -r original results/$name
        assert_fails 1 "$name: .*modified after sfrun wrote it" sfrun study.yaml --set m=3
        cmp modified results/$name
        cp original results/$name
    done
    rm -r results/.parts
    sfrun study.yaml 2>&1 | grep 'built 0 of 1 outputs'
    sfrun study.yaml --set m=3 2>&1 | grep 'built 1 of 1 outputs'
}

@test "a modified report is kept, and the new report gets another name" {
    write_pipeline 's.tsv: sfdegree'
    sfrun study.yaml
    echo '<p>My conclusions' >>results/report.html
    cp results/report.html modified
    for m in 3 4; do
        assert_equal "$(sfrun study.yaml --set m=$m)" "The report is ./results/report-2.html"
    done
    cmp modified results/report.html
}

@test "a file that is created during the run is not replaced" {
    install_mock_gnuplot
    write_pipeline 'k.svg: [sfdegree, sfplot]'
    sfrun study.yaml 2>errors 3>&- &
    wait_until test -e started
    echo x >results/k.svg
    touch resume
    wait $! || status=$?
    assert_equal "$status $(cat results/k.svg)" "1 x"
    grep 'k.svg: .*not in its manifest' errors
}

@test "a truncated or altered part is rebuilt, and unrelated files in .parts are kept" {
    write_pipeline 's.tsv: {sfdegree: {summary: true, at: [50, 100, 150, 200]}}'
    sfrun study.yaml
    mv results/s.tsv expected
    parts=(results/.parts/*-table)
    sed -i '$d' "${parts[0]}"
    sed -i '$s/200/201/' "${parts[1]}"
    echo x >results/.parts/notes
    sfrun study.yaml 2>&1 | grep 'from 2 of 4'
    cmp expected results/s.tsv
    assert_equal "$(cat results/.parts/notes)" x
}

@test "an input counts as changed if and only if its content has changed" {
    echo '{input: edges, outputs: {s.tsv: {sfdegree: {summary: true}}}}' >study.yaml
    print_rows '1 2; 2 3' >edges
    sfrun study.yaml
    touch -d 2020-01-01 edges
    sfrun study.yaml 2>&1 | grep 'built 0 of 1 outputs'
    print_rows '1 2; 4 3' >edges
    touch -d 2020-01-01 edges
    sfrun study.yaml
    assert_equal "$(get_columns nodes <results/s.tsv)" 4
}

@test "an input that changes during the run fails it" {
    install_mock_gnuplot
    echo '{input: edges, outputs: {k.svg: [sfdegree, sfplot]}}' >study.yaml
    print_rows '1 2; 2 3' >edges
    sfrun study.yaml 2>errors 3>&- &
    wait_until test -e started
    echo 3 4 >>edges
    touch resume
    wait $! || status=$?
    assert_equal "$status $(ls results)" "1 pipeline.yaml"
    grep 'edges: input file changed during the run' errors
}

@test "a removed output moves to .obsolete with its record, unless it is modified or an input" {
    write_pipeline 'a.tsv: sfdegree, b.tsv: sfcluster, c.tsv: sfpath, log.sf.gz: sfcat'
    sfrun study.yaml
    cp -r results before
    echo x >>results/c.tsv
    echo '{input: results/log.sf.gz, outputs: {a.tsv: sfdegree}}' >study.yaml
    sfrun study.yaml 2>notes
    grep 'c.tsv is no longer an output' notes
    grep 'moved .* to ./results/.obsolete/1$' notes
    assert_equal "$(cd results && echo * .obsolete/*/*)" \
        "a.tsv c.tsv log.sf.gz pipeline.yaml report.html .obsolete/1/b.tsv .obsolete/1/pipeline.yaml"
    for name in b.tsv pipeline.yaml; do cmp before/$name results/.obsolete/1/$name; done
    write_pipeline 'a.tsv: sfdegree'
    sfrun study.yaml
    cmp before/log.sf.gz results/.obsolete/2/log.sf.gz
}

@test "a failed rerun restores a removed include and discards its own outputs" {
    write_pipeline 'a.tsv: sfdegree'
    echo '{seed: 1, include: {inner: study.yaml}}' >outer.yaml
    sfrun outer.yaml
    cp -r results before
    write_pipeline 'b.tsv: sfcluster, c.tsv: [b.tsv, sfstat: {by: absent}]'
    assert_fails 1 absent sfrun study.yaml
    diff -r -x .parts before results
    write_pipeline 'b.tsv: sfcluster'
    sfrun study.yaml
    assert_equal "$(cd results && echo *)" "b.tsv pipeline.yaml report.html"
    cmp before/inner/a.tsv results/.obsolete/1/inner/a.tsv
}

@test "a corrupt manifest line is ignored, and cannot name a file outside the directory" {
    write_pipeline 'a.tsv: sfdegree'
    sfrun study.yaml
    cp results/a.tsv outside.tsv
    line=$(grep ' a.tsv$' results/.sfrun/manifest)
    printf '\n%s\n%.20s' "${line/a.tsv/../outside.tsv}" "$line" >>results/.sfrun/manifest
    sfrun study.yaml 2>&1 | grep 'built 0 of 1 outputs'
    cmp results/a.tsv outside.tsv
}

@test "an output directory of release 2.0.0 is upgraded if its outputs match their stamps" {
    write_pipeline 's.tsv: sfdegree'
    sfrun study.yaml
    rm -r results/.sfrun results/.parts/*
    touch -d @1700000000.5 results/s.tsv
    echo "0123456789abcdef $(wc -c <results/s.tsv) 1700000000.500000000" >results/.parts/e0e31cc4e73ce82e.stamp
    cp -a results modified
    echo x >>modified/s.tsv
    assert_fails 1 'not in its manifest' sfrun study.yaml --out modified
    assert_equal "$(sfrun study.yaml --set m=3)" "The report is ./results/report.html"
    sfrun study.yaml --set m=3 --out expected
    diff -r -x .sfrun expected results
}

@test "SIGKILL terminates every descendant of sfrun, and the next run resumes" {
    install_mock_gnuplot
    write_pipeline 'a.tsv: sfdegree, k.svg: [a.tsv, sfplot]'
    sfrun study.yaml 3>&- &
    wait_until test -e started
    kill -KILL $!
    read -r gnuplot_pid sfplot_pid <started
    wait_until has_exited "$sfplot_pid"
    wait_until has_exited "$gnuplot_pid"
    touch resume
    sfrun study.yaml 2>&1 | grep 'built 1 of 2 outputs'
}

@test "the lock is a byte-range lock on a regular file, which NFS shares among hosts" {
    write_pipeline 'a.tsv: sfdegree'
    sfrun study.yaml
    assert_fails 1 'output directory is locked' "$PYTHON" -c 'import fcntl, subprocess, sys
with open("results/.sfrun/lock", "w") as lock:
    fcntl.lockf(lock, fcntl.LOCK_EX)
    sys.exit(subprocess.call(["sfrun", "study.yaml"]))'
}

@test "OpenMP thread binding does not confine child processes to one CPU" {
    mkdir bin
    cat >bin/gnuplot <<'END'
#!/bin/sh
grep Cpus_allowed_list /proc/$PPID/status >actual
echo '<?xml version="1.0"?><svg></svg>'
END
    chmod +x bin/gnuplot
    grep Cpus_allowed_list /proc/self/status >expected
    write_pipeline 'k.svg: [sfdegree, sfplot]'
    for variable in OMP_PROC_BIND=true OMP_PLACES=threads; do
        env $variable PATH="$PWD/bin:$PATH" sfrun study.yaml --out $variable
        cmp expected actual
    done
}
