#!/usr/bin/env bats
load helpers

@test "components, cores, neighbour degrees, hubs and closeness match igraph at every checkpoint" {
    "$PYTHON" "$root/tests/cli/structure.py"
}

@test "dense and sparse checkpoints give the same table as separate snapshots" {
    sfgen -q -n 2e4 -m 2 -c 1.3 --runs 2 --seed 1 >log
    times="$(seq -s , 100 400),5000,$(seq -s , 19900 20000)"
    sfcomponent --histogram --at "$times" log | cmp - <(sfreplay --at "$times" log | sfcomponent --histogram)
}

@test "random node removal matches percolation theory, and removal by degree fragments sooner" {
    sfgen -n 1e5 --model erdos-renyi -m 2 --seed 1 >log
    sfcomponent --remove random --seed 1 log >curve
    assert_equal "$(wc -l <curve)" 101
    assert_near "$(awk '$5 == 0.5 { print $6 }' curve)" '0.7968 / 2' 0.005
    assert_near "$(sfcomponent --remove degree log | awk '$5 == 0.5 { print $6 }')" 0 0.01
    sfcomponent --remove random --seed 1 -j 1 log | cmp - curve
    assert_fails 2 'choose one table' sfcomponent --remove random --histogram log
}

@test "each table is averaged by its key columns, and has a default plot" {
    sfgen -q -n 300 -m 2 -c 1 --runs 4 --seed 1 >log
    while IFS='|' read -r command caption; do
        $command log | sfstat >means
        assert_equal "$(get_columns runs <means | tr -d ' ' | tr ';' '\n' | sort -u)" 4
        sfplot --script means | grep -F "$caption"
    done <<'END'
sfcomponent --at 100,300|share in the largest component
sfcomponent --histogram|size of component
sfcomponent --remove random|share of nodes removed
sfdegree --neighbours|mean degree of neighbours
sfdegree --cores|nodes in the k-core
END
}

@test "removal by degree and random removal are separate series" {
    sfgen -n 500 --runs 3 >log
    sfstat <(sfcomponent --remove degree log) <(sfcomponent --remove random log) | sfplot --script >script
    assert_equal "$(grep -oE "title '(degree|random)'" script | xargs)" 'title degree title random'
}
