# shellcheck shell=bash
# Alternating rounds, for the scripts that source it. They set $rounds.

# Outgrow asks for huge pages, so the peers' malloc does too.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_tcp_if_include=lo

on_ranks() { OMP_NUM_THREADS=1 mpirun -n 2 --bind-to core "$@" 2>&1; }
on_threads() { OMP_NUM_THREADS=2 OMP_PROC_BIND=true "$@" 2>&1; }

# Each argument is a command. A round runs each once, in rotating order, and a line of rounds.txt has what they print.
alternate() {
    local commands=("$@") results round turn which
    for ((round = 0; round < ${rounds:?}; round++)); do
        results=()
        for ((turn = 0; turn < $#; turn++)); do
            which=$(((round + turn) % $#))
            results[which]=$(${commands[which]})
        done
        echo "${results[*]}"
    done >rounds.txt
}

# Prints medians. Arguments: a label, and expressions in the columns of rounds.txt.
row() {
    local figure
    printf '| %s ' "$1"
    shift
    for figure; do
        awk "{ print $figure }" rounds.txt | sort -g | awk '{ v[NR] = $1 } END { printf "| %.3g ", v[int((NR + 1) / 2)] }'
    done
    echo '|'
}
