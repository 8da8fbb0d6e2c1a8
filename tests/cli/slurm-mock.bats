#!/usr/bin/env bats
# sfrun --slurm with mock Slurm commands. tests/slurm has the tests with a real Slurm.
load helpers

# A queued job is a directory queue/ID. sbatch fails for the ID in FAILING_JOB_ID.
install_mock_slurm() {
    mkdir bin queue
    export MOCK_ROOT=$PWD PATH=$PWD/bin:$PATH
    echo 100 >last-id
    cat >bin/sbatch <<'END'
#!/bin/sh
cd "$MOCK_ROOT"
id=$(($(cat last-id) + 1))
echo $id >last-id
if [ $id = "$FAILING_JOB_ID" ]; then echo "sbatch: error: ${SBATCH_ERROR-job limit}" >&2; exit 1; fi
mkdir queue/$id
printf '%s\n' "$@" >queue/$id/options
cat >queue/$id/script
echo "$id;cluster"
END
    # shellcheck disable=SC2016
    printf '#!/bin/sh\n%s\n' 'rm -r "$MOCK_ROOT/queue/$1"' >bin/scancel
    # shellcheck disable=SC2016
    printf '#!/bin/sh\n%s\n' 'echo 1010; ls "$MOCK_ROOT/queue"' >bin/squeue
    chmod +x bin/*
    echo '{seed: 1, runs: 4, sfgen: {nodes: 200}, sweep: {m: [2, 3]}, outputs: {a.tsv: sfdegree}}' >study.yaml
}

run_queued_jobs() {
    for job in "$PWD"/queue/*; do
        last_index=$(sed -n 's/^--array=0-//p' "$job/options")
        for index in $(seq 0 "${last_index:-0}"); do
            (cd results && SLURM_ARRAY_TASK_ID=$index sh "$job/script")
        done
        rm -r "$job"
    done
}

@test "--max-array-size limits the job array, whose tasks run every shard" {
    install_mock_slurm
    assert_equal "$(sfrun study.yaml --slurm --max-array-size 3)" 102
    grep -x -e --array=0-2 queue/101/options
    grep -x -e --dependency=afterok:101 queue/102/options
    run_queued_jobs 2>&1 | grep 'built 1 of 1 outputs, from 0 of 8'
    sfrun study.yaml --out expected
    cmp expected/a.tsv results/a.tsv
    FAILING_JOB_ID=103 SBATCH_ERROR='Invalid job array specification' \
        assert_fails 1 'cannot submit 8 tasks; lower --max-array-size' sfrun study.yaml --slurm --out other
}

@test "a failed second sbatch cancels the job array and restores the output directory" {
    install_mock_slurm
    sfrun study.yaml
    cp -r results before
    export FAILING_JOB_ID=102
    assert_fails 1 'job limit' sfrun study.yaml --slurm --set nodes=300
    assert_equal "$(cat last-id) $(find queue)" "102 queue"
    diff -r -x .parts -x jobs before results
    printf '#!/bin/sh\nexit 1\n' >bin/scancel
    FAILING_JOB_ID=104
    assert_fails 1 'job 103 is still queued.*job limit' sfrun study.yaml --slurm --set nodes=300
}

@test "an output directory with queued jobs rejects other runs until the jobs end" {
    install_mock_slurm
    sfrun study.yaml --slurm
    cp -r results before
    assert_fails 1 "scancel 101 102'" sfrun study.yaml --slurm --set nodes=300
    assert_fails 1 "scancel 101 102'" sfrun study.yaml --set nodes=300
    diff -r before results
    scancel 101
    scancel 102
    assert_equal "$(sfrun study.yaml --slurm --set nodes=300)" 104
    printf '#!/bin/sh\necho controller is down >&2\nexit 1\n' >bin/squeue
    assert_fails 1 'jobs: cannot query .*controller is down' sfrun study.yaml
    run_queued_jobs
    sfrun study.yaml --set nodes=300 2>&1 | grep 'built 0 of 1 outputs'
}

@test "a job can start during the submission, but another run cannot" {
    install_mock_slurm
    mv bin/sbatch bin/enqueue
    cat >bin/sbatch <<'END'
#!/bin/sh -e
sfrun study.yaml --set nodes=300 2>>errors || true
enqueue "$@"
cd results
SLURM_ARRAY_TASK_ID=0 sh "../queue/$(cat ../last-id)/script" >&2
END
    chmod +x bin/sbatch
    sfrun study.yaml --slurm
    assert_equal "$(grep -c 'output directory is locked' errors)" 2
    sfrun study.yaml --out expected
    cmp expected/a.tsv results/a.tsv
}
