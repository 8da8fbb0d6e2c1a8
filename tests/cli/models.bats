#!/usr/bin/env bats
load helpers

fit_gamma() {
    sfgen --seed 1 "$@" | sfdegree | sffit --shifted | get_columns gamma
}

@test "every model runs with no options, gives a valid log, and has a section in the manual" {
    read_lines models "sfgen --list-models | grep -o '^[a-z-]*'"
    for model in "${models[@]}"; do
        sfgen --model "$model" --runs 2 --seed 1 >log
        sfcat --check log
        sfgen --model "$model" --runs 2 --seed 1 -j 1 | cmp - log
        grep "^.It Cm $model" "$root/man/sfmodel.7"
    done
    assert_fails 2 '-c does not apply to the model copy, which takes: -n --m0 -m --copy' sfgen --model copy -c 1
    assert_fails 2 '--mu does not apply' sfgen --mu 0.5
    assert_fails 2 'must be above -5' sfgen --attractiveness -5
}

@test "triad formation adds no duplicate edges, and gives size-independent clustering" {
    for probability in 0.3 1; do
        assert_equal "$(sfgen --m0 4 -m 3 -n 1000 --triad $probability | sfreplay | sfdegree --summary | get_columns edges)" 2994
    done
    sfgen -n 1e5 -m 3 --triad 0.8 --seed 1 >log
    assert_near "$(sfcluster --at 1e4 log | get_columns average)" "$(sfcluster log | get_columns average)" 0.02
    assert_near "$(sfcluster log | get_columns average)" 0.5 0.1
}

@test "the deterministic models have their exact counts" {
    assert_equal "$(sfgen --model pseudofractal --generations 7 | sfcluster | get_columns nodes edges triangles)" "3282 6561 3280"
    assert_near "$(sfgen --model pseudofractal | sfcluster | get_columns average)" 0.8 0.001
    assert_equal "$(sfgen --model hierarchical --generations 2 | sfdegree --summary --at 5,25,125 | get_columns edges max_degree)" "10 4; 66 20; 394 84"
    assert_near "$(sfgen --model hierarchical | sfcluster --by-degree | awk 'NR == 1 || $5 > 50' |
        sfstat -q --regress --form loglog | get_columns slope)" -1 0.1
}

@test "the baseline models have their known clustering and path length" {
    sfgen --model erdos-renyi -m 10 --seed 1 >log
    assert_near "$(sfcluster log | get_columns transitivity)" 20/9999 0.0002
    assert_near "$(sfpath log | get_columns mean)" '(log(10000) - 0.5772) / log(20) + 0.5' 0.05
    assert_equal "$(sfgen --model erdos-renyi -n 30 -p 1 | sfcluster | get_columns edges)" 435
    assert_equal "$(sfgen --model erdos-renyi -n 30 -p 0 | sfcluster | get_columns edges)" 0
    sfgen --model watts-strogatz -n 2001 --seed 1 >log
    assert_near "$(sfcluster --at 0 log | get_columns average)" 2/3 1e-15
    assert_equal "$(sfpath --at 0 log | get_columns mean)" 100.5
    assert_near "$(sfcluster log | get_columns average)" '2/3 * 0.9 ^ 3' 0.015
    assert_near "$(sfcat --info log | get_columns edges_deleted)" 1000 120
}

@test "Klemm-Eguiluz interpolates between clustering 5/6 and Barabasi-Albert" {
    assert_near "$(sfgen --model klemm-eguiluz -m 40 --mu 0 -n 5000 --seed 1 | sfcluster | get_columns average)" 5/6 0.01
    assert_near "$(sfgen --model klemm-eguiluz --mu 1 -n 1e5 --seed 1 | sfdegree | head -2 | get_columns pk)" 2/7 0.005
}

@test "duplication follows its recurrence for the mean degree" {
    sfgen --model duplication -n 2000 --runs 300 --seed 1 | sfdegree --summary | sfstat >means
    assert_near "$(get_columns mean_degree <means)" \
        "$(awk 'BEGIN { k = 4; for (n = 5; n < 2000; n++) k = (n * k + 2 * (0.47 * k + 0.06 * (1 - 0.47 * k / n))) / (n + 1); print k }')" \
        "4 * $(get_columns mean_degree_se <means)"
}

# bats test_tags=heavy
@test "the models have their known degree exponents" {
    assert_near "$(fit_gamma -n 1e6 --attractiveness 2.5)" 3.5 0.1
    assert_near "$(fit_gamma -n 1e6 --attractiveness -2.5)" 2.5 0.1
    assert_near "$(fit_gamma -n 1e6 --model copy --copy 0.625)" 2.6 0.1
    assert_near "$(fit_gamma -n 2e6 --model redirect --redirect 0.625)" 2.6 0.1
    assert_near "$(fit_gamma -n 3e5 --model aging --alpha 0)" 3 0.1
}

# bats test_tags=heavy
@test "nonlinear and aging match theory, igraph and a naive simulation at high degrees" {
    sfgen --model nonlinear -m 1 -n 3e5 --seed 1 | sfdegree >tree
    sfgen --model nonlinear --alpha 0.8 -n 5e4 --seed 1 | sfdegree >dense
    sfgen --model aging -m 1 --m0 2 -n 600 --runs 200 --seed 1 | sfdegree --pool >aged
    "$PYTHON" "$root/tests/reference/degree_laws.py"
}

@test "fractional rates give their expected means, and a short run is a prefix of a long one" {
    assert_near "$(sfgen -n 1e5 -m 2.3 --seed 1 | sfdegree --summary | get_columns edges)" 230022 600
    assert_near "$(sfgen -n 1e5 -m 0.5 --internal 1.25 -c 0.3 --rewire 0.5 --seed 1 | sfcat --info | get_columns edges_deleted)" 8e4 900
    sfgen -n 1e5 -m 2.3 --seed 1 >long
    sfgen -n 1e5 -m 2.3 --seed 1 -j 1 | cmp - long
    sfcat --check long
    sfgen -n 777 -m 2.3 --seed 1 | sfdegree --per-node | cmp - <(sfdegree --per-node --at 777 long)
    assert_near "$(sfdegree long | get_columns pk | cut -d ';' -f 1)" '0.7 / 2' 0.005
    assert_fails 2 'must be above 0' sfgen -m 0
    assert_fails 2 'must be an integer' sfgen --model copy -m 2.5
}

@test "fitness and turnover have their known exponents, and a removal rate near 1 gives a valid log" {
    assert_near "$(fit_gamma -n 5e5 --model turnover --remove 0.2)" 3.5 0.15
    assert_near "$(fit_gamma -n 5e5 --model fitness)" 2.45 0.2
    sfgen --model turnover --remove 0.999 -m 1 --m0 2 -n 1e5 --seed 1 | sfcat --check
    assert_fails 2 'below 1' sfgen --model turnover --remove 1
}
