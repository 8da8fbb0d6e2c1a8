#!/usr/bin/env bats
load ../cli/helpers

wait_for_jobs() {
    for _ in {1..300}; do
        [[ -n $(squeue --noheader) ]] || return 0
        sleep 0.2
    done
    false
}

@test "Slurm gives the same tables as a local run, and a rerun submits no job array" {
    cat >study.yaml <<'END'
runs: 6
sfgen: {nodes: 2000, c: 1}
sweep: {m: [3, 4]}
outputs:
  paths.tsv: {sfpath: {samples: 50}}
  means.tsv: [paths.tsv, sfstat]
  degrees.tsv: [sfdegree, sfstat]
END
    sfrun study.yaml --slurm --blocks 3 --out "it's here" 2>notes
    grep 'has 6 tasks' notes
    wait_for_jobs
    sfrun "it's here/pipeline.yaml" --out local
    for table in paths means degrees; do cmp "it's here/$table.tsv" "local/$table.tsv"; done
    sfrun study.yaml --slurm --blocks 3 --out "it's here" 2>notes
    wait_for_jobs
    run ! grep array notes
}

@test "queued jobs block another run until they are cancelled" {
    echo '{seed: 1, runs: 4, outputs: {degrees.tsv: sfdegree}}' >study.yaml
    scontrol update PartitionName=main State=DOWN
    job=$(sfrun study.yaml --slurm --max-array-size 2)
    run --separate-stderr sfrun study.yaml --slurm --set m=3
    job_count=$(squeue --noheader --array | wc -l)
    scancel $((job - 1)) "$job"
    scontrol update PartitionName=main State=UP
    assert_equal "$status $job_count" "1 3"
    # shellcheck disable=SC2154
    [[ $stderr == *"scancel $((job - 1)) $job'"* ]]
    sfrun study.yaml --set m=3
}

@test "a job array above MaxArraySize fails with the remedy" {
    echo '{seed: 1, runs: 1100, outputs: {degrees.tsv: sfdegree}}' >study.yaml
    assert_fails 1 'lower --max-array-size' sfrun study.yaml --slurm --blocks 1100 --max-array-size 1100
}

@test "-j sets the CPU count of each job" {
    echo 'outputs: {degrees.tsv: sfdegree}' >study.yaml
    job=$(sfrun study.yaml --slurm -j 2)
    scontrol show job "$job" | grep CPUs/Task=2
    wait_for_jobs
    [[ -s results/degrees.tsv ]]
}

@test "a failed task leaves its message, no output and no job" {
    echo 'outputs: {paths.tsv: {sfpath: {at: 1e9}}}' >study.yaml
    sfrun study.yaml --slurm
    wait_for_jobs
    grep 'is outside run 0' results/.parts/slurm-*.log
    [[ ! -e results/paths.tsv ]]
}
