#!/usr/bin/env bats
load helpers

@test "logs are valid gzip, convert to and from text without loss, and can be concatenated" {
    sfgen -n 30000 -c 1 --rewire 1 --runs 2 --seed 1 -o log.sf.gz
    gzip -t log.sf.gz
    zcat log.sf.gz | grep -ac 'sfcat --text' | grep -x 2
    sfgen -n 30000 -c 1 --rewire 1 --runs 2 --seed 1 -o log.tsv
    sfcat --text log.sf.gz | cmp - log.tsv
    sfcat log.tsv | zcat | cmp - <(zcat log.sf.gz)
    sfcat log.tsv -o log.tsv.gz
    zcat log.tsv.gz | cmp - log.tsv
    assert_equal "$(cat log.sf.gz log.tsv.gz log.sf.gz | sfcat --info | get_columns run)" "0; 1; 0; 1; 0; 1"
    assert_equal "$(gzip <log.sf.gz | sfcat --info | get_columns run)" "0; 1"
}

@test "logs of format version 1 are read without loss" {
    for log in "$root"/tests/fixtures/version-1.{sf.gz,tsv}; do
        sfcat --text "$log" | cmp - "$root/tests/fixtures/version-1.tsv"
    done
}

@test "an independent reader based on sfevents(5) decodes the same events" {
    sfgen -n 8000 --rewire 1 --internal 1 -c 1 >grown # more than one block of 65536 events
    for log in grown "$root/tests/fixtures/version-1.sf.gz"; do
        "$PYTHON" "$root/tests/reference/read_packed.py" <"$log" >events
        sfcat --text "$log" | grep -v '^#' | cmp - events
    done
}

@test "a truncated or empty log is an error that gives the location, and outputs no row" {
    sfgen -n 1e5 >log
    head -c 500000 log >truncated
    for tool in sfdegree sfcluster sfpath sfreplay; do
        assert_fails 1 'truncated: byte [0-9]+ .*past time [0-9]+.*is truncated' $tool truncated
    done
    assert_fails 1 'empty' sfdegree /dev/null
    run --separate-stderr sfdegree --summary --at 100,1e5 truncated
    [[ $status == 1 && $(get_columns time <<<"$output") == 100 ]]
    sfreplay log | sed 1000q >part || true
    assert_fails 1 'part:1000: .*is truncated' sfdegree part
    sfreplay log | sed 1d >headerless
    assert_fails 1 'first line is missing' sfdegree headerless
}

@test "an ensemble that is truncated between runs is rejected" {
    sfgen -n 20 --runs 3 --text | sed '/^#end/q' >first || true
    assert_fails 1 'ends before its trailer' sfcat --check first
}

@test "an invalid event in a text log is an error with its line number" {
    while IFS='|' read -r events message; do
        print_rows "$events" >log
        assert_fails 1 "log:2: $message" sfcluster log
    done <<'END'
0 + a b; 1 - a c|cannot delete the edge between 'a' and 'c'
0 + a b; 1 + b a|cannot add the edge .* already
0 + a b; 1 + a a|cannot add the edge .* loop
5 + a b; 4 + a c|time goes back from 5 to 4
0 + a b; 1 x c .|cannot remove the node 'c'
0 + a b; 1 n a .|cannot add the node 'a'
0 + a b; 1 ? a c|.* is not an event
0 + a b; 1e40 + a c|the time '1e40' is not a number of up to 18 digits
END
}

@test "removing a node deletes its edges and frees its name" {
    print_rows '0 + a b; 0 + a c; 0 + b c; 1 x a .; 2 + a c' | sfcat >log
    assert_equal "$(sfdegree --per-node --at 1,2 log | get_columns time node k)" "1 b 1; 1 c 1; 2 a 1; 2 b 1; 2 c 2"
    assert_equal "$(sfpath --at every log | get_columns nodes edges)" "3 3; 2 1; 3 2"
}

@test "--salvage keeps every complete step" {
    for encoding in '' --text '--text --gzip'; do
        # shellcheck disable=SC2086
        sfgen -n 5000 -c 1 --runs 2 --seed 1 $encoding >log
        head -c $(($(wc -c <log) * 7 / 8)) log | sfcat --salvage >salvaged
        last=$(sfcat --run 1 --info salvaged | get_columns time)
        ((last > 3500 && last < 4100))
        sfreplay --at "$last" log | cmp - <(sfreplay --at "$last" salvaged)
    done
    sfgen -n 5000 --seed 1 | zcat | head -c -60 | sfcat --salvage >salvaged
    assert_equal "$(sfcat --info salvaged | get_columns time)" 4995
    sfgen -n 2e4 --directed --seed 1 | zcat | head -c -5000 >truncated
    assert_equal "$(sfcat --salvage --undirected truncated | sfcat --info | get_columns time)" "$(sfcat --salvage truncated | sfcat --info | get_columns time)"
    assert_fails 1 'empty' sfcat --salvage /dev/null
}

@test "a closed pipe terminates a writer silently, and a full disk is an error" {
    run bash -o pipefail -c 'trap "" PIPE; sfgen -n 1e7 | head -c 100 >first-bytes'
    [[ $status == 141 && -z $output && $(wc -c <first-bytes) == 100 ]]
    sfgen >log
    for command in sfgen 'sfcat log' 'sfreplay log' 'sfdegree log' 'sfpath log' 'sfgen --help'; do
        assert_fails 1 'stdout: cannot write: No space left' bash -c "$command >/dev/full"
    done
}

@test "-o replaces a file only on success" {
    mkdir out
    echo original >out/result
    sfgen | head -c 9000 >truncated || true
    for tool in sfcat sfreplay sfdegree; do
        assert_fails 1 'is truncated' $tool truncated -o out/result
    done
    run timeout -s TERM 0.3 sfgen -n 1e5 --runs 1e6 -o out/result
    assert_equal "$(cat out/result; ls -A out)" $'original\nresult'
    sfgen -n 50 -o log
    sfcat --text log -o log
    assert_equal "$(sfcat --info log | get_columns nodes)" 50
}

@test "an error in the fast path has its line number, in a text log and in a timed list" {
    sfgen -n 2000 -c 1 --seed 1 --text >log
    line=$(grep -n -m 1 -P '^1500\t-' log | cut -d : -f 1)
    sed "${line}p" log >duplicated
    assert_fails 1 "duplicated:$((line + 1)): cannot delete" sfdegree duplicated
    sed "${line}d" log >incomplete
    assert_fails 1 'does not match its #end line' sfdegree incomplete
    awk 'BEGIN { print "u,v,time,op" } $2 ~ /^[-+]$/ { print $3 "," $4 "," $1 "," $2 }' log >list
    assert_same_output 'sfcluster --at 500,end list | cut -f 4-' 'sfcluster --at 500,end log | cut -f 4-'
    line=$(grep -n -m 1 ',1500,-' list | cut -d : -f 1)
    sed "${line}p" list >duplicated
    assert_fails 1 "duplicated:$((line + 1)): .*cannot delete" sfdegree duplicated
}

@test "a long text log with CRLF is read and checked like the original" {
    sfgen -n 5000 -c 1 --seed 1 --text >log
    sed 's/$/\r/' log >crlf
    sfcat --text crlf | cmp - log
    awk -F '\t' -v OFS='\t' '$2 $3 == "+4999" ? !done++ : 0 { $4 = "4998\r" } 1' crlf >edited
    assert_fails 1 'not match' sfcat --check edited
}
