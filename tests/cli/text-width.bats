#!/usr/bin/env bats
# Tables and legends are laid out in terminal columns, of which a CJK character takes two.
load helpers

# get_widths: prints the distinct display widths of the input lines
get_widths() {
    while IFS= read -r line; do
        LC_ALL=C.UTF-8 wc -L <<<"$line"
    done | sort -nu
}

@test "CJK node names are aligned in a terminal table" {
    printf '%s\n' 'source,target' '東京,Paris' '大阪府,Paris' '서울,東京' >edges.csv
    run_on_terminal 'sfdegree --per-node edges.csv' | sed -n '/^node/,$p' >screen
    grep -q 大阪府 screen
    assert_equal "$(get_widths <screen)" 16
}

@test "a long CJK name is elided between characters and keeps the alignment" {
    printf 'source,target\n%s,b\n' "$(printf '東京都%.0s' {1..20})" >edges.csv
    for width in 40 41 42; do
        run_on_terminal "stty cols $width; sfdegree --per-node edges.csv" | sed -n '/^node/,$p' >screen
        grep -q … screen
        iconv -f UTF-8 -t UTF-8 screen >/dev/null
        (($(get_widths <screen) <= width))
    done
}

@test "a CJK legend entry wraps at the display width" {
    name=$(printf '東京都%.0s' {1..10})
    printf 'network\tk\tpk\n%s\t1\t0.5\nb\t2\t0.5\n' "$name" >table
    sfplot --script --format text --size 60x20 table | grep -oP "(?<= title ')[東京都]+" >entries
    assert_equal "$(get_widths <entries | xargs)" '18 42'
    assert_equal "$(tr -d '\n' <entries)" "$name"
}
