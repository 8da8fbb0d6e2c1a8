#!/usr/bin/env bats
load helpers

@test "clustering coefficients are exact for a triangle with a pendant path" {
    print_rows '0 1; 1 2; 0 2; 2 3; 3 4' >graph
    assert_near "$(sfcluster graph | get_columns average)" 7/15 1e-16
    assert_near "$(sfcluster graph | get_columns average_deg2)" 7/12 2e-16
    assert_equal "$(sfcluster graph | get_columns transitivity)" 0.5
    assert_equal "$(sfcluster --per-node graph | get_columns node k triangles clustering)" \
        "0 2 1 1; 1 2 1 1; 2 3 1 0.3333333333333333; 3 2 0 0; 4 1 0 nan"
    assert_equal "$(sfcluster --by-degree graph | get_columns k count clustering)" "1 1 nan; 2 3 0.6666666666666666; 3 1 0.3333333333333333"
}

@test "distances are averaged over connected pairs" {
    print_rows '0 1; 1 2; 3 4' >graph
    assert_equal "$(sfpath graph | get_columns mean mean_largest reachable diameter)" "1.25 1.3333333333333333 0.4 2"
    assert_equal "$(sfpath --histogram graph | get_columns distance pairs share)" "1 3 0.75; 2 1 0.25"
}

@test "a path of 300 nodes has its known distances, exact and sampled" {
    paste <(seq 0 298) <(seq 299) >path
    assert_near "$(sfpath path | get_columns mean)" 301/3 1e-13
    assert_equal "$(sfpath --samples 300 path | get_columns mean diameter mean_err)" "$(sfpath path | get_columns mean) 299 0"
    assert_equal "$(sfpath --samples 299 path | get_columns diameter diameter_min samples)" "nan 299 299"
}

@test "estimates depend on the seed, not on the thread count or input format" {
    sfgen -n 20000 -c 2 --seed 1 >log
    for estimate in --samples=100 --error=0.005; do
        sfpath $estimate --seed 4 -j 1 log >direct
        sfreplay log | sfpath $estimate --seed 4 -j 3 | cmp - direct
        assert_near "$(get_columns mean <direct)" "$(sfpath log | get_columns mean)" "4 * $(get_columns mean_err <direct)"
    done
}

@test "an estimate accounts for a long path attached to a star" {
    { seq 20000 | sed 's/^/0 /'; paste <(echo 0; seq 20001 20099) <(seq 20001 20100); } >star
    sfpath --error 0.001 --seed 1 star >estimate
    assert_near "$(get_columns mean <estimate)" "$(sfpath star | get_columns mean)" "3 * $(get_columns mean_err <estimate)"
    assert_near "$(get_columns mean_err <estimate)" 0.0015 0.001
}

@test "the degree tables of a small graph are exact" {
    print_rows '0 1; 0 2; 0 3; 0 4; 1 2' >graph
    assert_equal "$(sfdegree graph | get_columns k count pk ccdf)" "1 2 0.4 1; 2 2 0.4 0.6; 4 1 0.2 0.2"
    assert_equal "$(sfdegree --log-bins graph | get_columns k_low k_high count pk)" "1 1 2 0.4; 2 3 2 0.2; 4 7 1 0.05"
    assert_equal "$(sfdegree --summary graph | get_columns nodes edges mean_degree max_degree isolated)" "5 5 2 4 0"
    assert_equal "$(sfdegree --select 4,0-1 graph | get_columns node k)" "0 4; 1 2; 4 1"
    assert_equal "$(print_rows 'a b; a c' | sfdegree --assortativity | get_columns assortativity)" -1
    assert_equal "$(sfgen --m0 2 -m 1 -n 3 --runs 4 | sfdegree --pool --at 2,3 | get_columns run time k count)" "nan 2 1 8; nan 3 1 8; nan 3 2 4"
    assert_fails 1 'no node matches' sfdegree --select 9 graph
    assert_fails 2 'choose one table' sfdegree --pool --summary graph
}

@test "undefined measures are nan" {
    assert_equal "$(echo '# no edges' | sfcluster | get_columns nodes average transitivity)" "0 nan nan"
    assert_equal "$(echo '# no edges' | sfdegree --summary | get_columns mean_degree max_degree)" "nan nan"
    assert_equal "$(echo '1 1' | sfpath | get_columns nodes mean mean_largest reachable diameter)" "1 nan nan nan nan"
    assert_equal "$(print_rows '1 1; 2 2' | sfpath --error 0.1 | get_columns components mean reachable)" "2 nan 0"
    assert_equal "$(print_rows '1 1; 2 2' | sfcluster | get_columns average average_deg2)" "0 nan"
}

@test "a log, its text encoding and its snapshots give the same tables for any thread count" {
    sfgen -n 3000 -m 3 -c 2 --runs 3 --seed 2 >log
    for tool in sfdegree 'sfdegree --per-node' 'sfdegree --assortativity' sfcluster 'sfcluster --per-node' sfpath; do
        $tool --at 10,500,3000 -j 1 log >direct
        sfcat --text log | $tool --at 10,500,3000 -j 4 | cmp - direct
        sfreplay --at 10,500,3000 log | SFNET_SIMD=baseline $tool | cmp - direct
    done
}

@test "incremental and per-snapshot computation give the same tables" {
    sfgen -n 400 -m 4 -c 2 --rewire 1 --seed 3 >log
    sfcluster --at every log | cmp - <(sfreplay --at every log | sfcluster)
    sfdegree --summary --at every log | cmp - <(sfreplay --at every log | sfdegree --summary)
    sfgen -n 9000 -c 1 --seed 3 >log
    times="$(seq -s , 100 200),$(seq -s , 8950 9000)"
    sfcluster --at "$times" log | cmp - <(sfreplay --at "$times" log | sfcluster)
}

@test "--at accepts lists, log, step and every, and rejects unavailable times" {
    sfgen -n 1000 >log
    assert_equal "$(sfdegree --summary --at 1k,20,20 log | get_columns time)" "20; 1000"
    assert_equal "$(sfdegree --summary --at log:10:1e3:5 log | get_columns time)" "10; 32; 100; 316; 1000"
    assert_equal "$(sfdegree --summary --at log:10:12:9 log | get_columns time)" "10; 11; 12"
    assert_equal "$(sfdegree --summary --at step:400 log | get_columns time)" "400; 800"
    assert_equal "$(print_rows '0 + 0 1; 1 + 1 2; 2 - 1 0; 3 + 0 1' | sfdegree --summary --at every | get_columns nodes edges)" "2 1; 3 2; 3 1; 3 2"
    assert_fails 1 '--at 1001 is outside run 0' sfdegree --at 500,1001 log
    assert_fails 1 '--at 9 is outside run 0' sfpath --at 9 log
    assert_fails 2 'commas separate times' sfpath --at 1,000 log
    sfreplay --at 100,200 log >snapshots
    assert_equal "$(sfcluster --at 200 snapshots | get_columns nodes)" 200
    assert_fails 1 'no snapshot at time 150' sfcluster --at 150 snapshots
    assert_fails 1 '--at needs times' sfcluster --at 1 <(echo 1 2)
}

# bats test_tags=heavy
@test "the triangle count does not overflow 32 bits" {
    assert_equal "$(sfgen --m0 3000 -n 3000 | sfcluster | get_columns triangles average)" "4495501000 1"
}

# bats test_tags=heavy
@test "a long exact search suggests --error before it starts" {
    sfgen -n 3e6 -m 3 >log
    mkfifo notes
    sfpath -j 1 log 2>notes &
    read -r note <notes
    kill $!
    [[ $note == *--error* ]]
}

@test "incremental tables match snapshots if edges are deleted and re-added" {
    awk 'BEGIN { srand(1); for (t = 1; t < 3000; t++) {
            if (rand() < 0.4 || t == 1) { u = int(rand() * 12); v = 12 + int(rand() * 6); if (rand() < 0.3) v = (u + 1) % 12 }
            print t, (on[u, v] = !on[u, v]) ? "+" : "-", u, v
            if (rand() < 0.02) { print t, "+", "guest" t, u; print t, "x", "guest" t, "." } } }' >events
    for tool in sfcluster sfdegree 'sfdegree --log-bins' 'sfdegree --per-node'; do
        assert_same_output "$tool --at every events | cut -f 4-" "sfreplay --at every events | $tool | cut -f 4-"
    done
}

@test "incremental triangle counts match snapshots in a network large enough for prefetching" {
    sfgen -q -n 12000 -c 1 --triad 0.4 --internal 0.5 --rewire 0.5 --seed 1 >log
    sfcluster --at every log | awk -F '\t' '$4 ~ /^(time|9000|12000)$/' | cmp - <(sfcluster --at 9000,12000 log)
}
