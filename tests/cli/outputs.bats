#!/usr/bin/env bats
# Output files: no output path, error or signal destroys an existing file.
load helpers

@test "an output that aliases an input is rejected" {
    sfgen -n 50 --runs 2 --seed 1 >log
    sfdegree log >table
    print_rows '1 2 0.5' >list
    sffit -q table >fits
    echo 'sfdegree: {summary: true}' >settings
    ln -s log symlink
    ln log hardlink
    cksum log table fits list settings >before
    while read -r command; do
        assert_fails 2 'the output is also an input' bash -c "$command"
    done <<'END'
sfdegree log -o log
sfdegree log -o symlink
sfdegree symlink -o hardlink
sfdegree -o log <log
sfdegree log --config settings -o settings
sfcat log >>log
sfcat log -o /dev/stdout >>log
sfcat log -o /dev/fd/3 3>>log
sfcat --run 0 log -o log
sfcat --salvage log -o log
sfcat --undirected log -o log
sfimport --undirected log -o log
sfcat --info log -o log
sfimport list -o list
sfreplay -q list -o list
sfgen --from list -m 1 -o list
sftheory -o log <log
sfstat table >>table
sfplot table --overlay fits -o fits
END
    cksum log table fits list settings | cmp - before
    sfcat log hardlink -o log
    assert_equal "$(sfcat --info log | get_columns run)" "0; 1; 0; 1"
}

@test "a pipeline does not overwrite its inputs" {
    print_rows '1 2' >net.tsv
    echo '{input: net.tsv, outputs: {net.tsv: sfdegree}}' >one.yaml
    echo '{outputs: {two.yaml: sfdegree}}' >two.yaml
    cksum net.tsv ./*.yaml >before
    ln -s . symlink
    for study in one two; do
        assert_fails 2 'the output is also an input' sfrun $study.yaml --out symlink
        assert_fails 2 'the output is also an input' sfrun $study.yaml --out . --dry-run
    done
    cksum net.tsv ./*.yaml | cmp - before
}

@test "the descriptor of a closed standard stream is not reused for a file" {
    print_rows '1 2; 1 1' >list
    sfdegree list -o table 2>&-
    sfdegree -q list | cmp - table
    sfcat list -o log <&- 2>&- >&-
    sfcat --check log
    assert_fails 1 'stdout: cannot write' bash -c 'sfdegree -q list >&-'
    run -1 bash -c 'sfdegree -q list -o /dev/stderr 2>&-'
    run -1 bash -c 'sfdegree -q list -o /dev/stdin <&-'
    sfdegree -q list -o /dev/null >&- 2>&-
}

@test "output to an inherited file descriptor appends" {
    for file in errors third; do echo kept >$file; done
    echo 1 2 | sfdegree -o /dev/stderr 2>>errors
    echo 1 2 | sfdegree -o /dev/fd/3 3>>third
    for file in errors third; do assert_equal "$(cut -f 1 $file | xargs)" "kept network stdin"; done
}

@test "-o preserves symbolic links, file mode and owner" {
    mkdir directory
    ln -s directory/next first
    ln -s ../absent directory/next
    sfgen -n 20 -o first
    [[ -L first && -L directory/next && -s absent ]]
    chmod 640 absent
    [[ $(id -u) != 0 ]] || chown 1:2 absent
    before=$(stat -c '%a %u %g' absent)
    sfgen -n 30 -o first
    assert_equal "$(stat -c '%a %u %g' absent) $(sfcat --info absent | get_columns nodes)" "$before 30"
    ln -s cycle cycle
    assert_fails 1 'cycle: cannot write' sfgen -o cycle
}

@test "the output directory is locked, and temporary files of a killed sfrun are removed" {
    echo '{runs: 1e6, sfgen: {nodes: 123458}, outputs: {log.sf.gz: sfcat}}' >long.yaml
    echo '{seed: 1, outputs: {a.tsv: sfdegree}}' >short.yaml
    setsid sfrun long.yaml 3>&- &
    until compgen -G 'results/.parts/.sfnet-*.sf.gz'; do sleep 0.02; done
    run --separate-stderr sfrun short.yaml
    kill -KILL -- -$!
    wait $! || true
    # shellcheck disable=SC2154
    [[ $status == 1 && $stderr == *'locked by another sfrun process'* ]]
    touch results/.parts/0123456789abcdef-log.sf.gz
    sfrun short.yaml
    sfrun short.yaml --out clean
    assert_equal "$(ls -A results/.parts)" "$(ls -A clean/.parts)"
}

@test "after a failed rerun, the record still describes the tables" {
    echo '{seed: 1, sfgen: {nodes: 200}, outputs: {a.tsv: {sfpath: {at: 100}}, b.tsv: [a.tsv, sfstat]}}' >study.yaml
    sfrun study.yaml
    cp -r results before
    for failing in sfpath.at=1e9 sfstat.by=absent; do
        sed 's/{sfpath: {at: 100}}/sfpath/' study.yaml >changed.yaml
        run -1 sfrun changed.yaml --set m=3 --set $failing
        diff -r -x .parts before results
    done
    sfrun study.yaml
    diff -r -x .parts before results
}

# wait_for_temporary_files DIRECTORY COUNT: polls for up to 60 seconds
wait_for_temporary_files() {
    for _ in {1..3000}; do
        if (($(find "$1" -name '.sfnet-*' | wc -l) >= $2)); then return 0; fi
        sleep 0.02
    done
    return 1
}

# start_sfreplay: writes 3 runs to out/, then blocks on its second input, the FIFO "fifo"
start_sfreplay() {
    mkdir out
    echo OLD | tee out/0.txt >out/2.txt
    sfgen -n 20 --runs 3 --seed 1 >log
    mkfifo fifo
    # Under nohup, sfreplay would inherit an ignored SIGHUP and never exit.
    env --default-signal=HUP sfreplay -j 4 log fifo -o 'out/{run}.txt' 2>errors 3>&- &
    sfreplay_pid=$!
    wait_for_temporary_files out 3
}

@test "an error after the first of several output files replaces none of them" {
    mkdir out
    echo OLD | tee out/0.txt >out/0.gexf
    cp -r out expected
    sfgen -n 100 --runs 3 --seed 1 >log
    head -c -10 log >truncated
    assert_fails 1 'second snapshot' sfreplay --at 50,60 log -o 'out/{run}.txt'
    for extension in txt gexf; do
        assert_fails 1 'is truncated' sfreplay truncated -o "out/{run}.$extension"
    done
    diff -r expected out
}

@test "a signal replaces no output file and removes all temporary files" {
    for signal in TERM HUP USR1; do
        start_sfreplay
        kill -$signal "$sfreplay_pid"
        exit_status=0
        wait "$sfreplay_pid" || exit_status=$?
        assert_equal "$(kill -l $exit_status)" $signal
        assert_equal "$(ls -A out; cat out/*)" $'0.txt\n2.txt\nOLD\nOLD'
        rm -r out fifo
    done
}

@test "a failed rename restores the output files that were already replaced" {
    for run_count in 1 2; do # the failing file is the last one, or is followed by another
        start_sfreplay
        mkdir out/3.txt.directory
        sfgen -n 20 --first-run 3 --runs $run_count --text >runs
        {
            sed '$d' runs
            wait_for_temporary_files out $((3 + run_count))
            mv out/3.txt.directory out/3.txt
            tail -n 1 runs
        } >fifo
        exit_status=0
        wait "$sfreplay_pid" || exit_status=$?
        assert_equal $exit_status 1
        grep 'out/3.txt: cannot write' errors
        assert_equal "$(ls -A out; cat out/[02].txt)" $'0.txt\n2.txt\n3.txt\nOLD\nOLD'
        rm -r out fifo
    done
}

@test "the number of output files is not limited by open file descriptors" {
    mkdir out
    touch out/{0..999}.txt
    sfgen -n 10 --runs 2000 --seed 1 >log
    (ulimit -n 32 && sfreplay log -o 'out/{run}.txt')
    assert_equal "$(find out -type f | wc -l) $(cat out/* | grep -c '^#trailer')" "2000 2000"
}
