# shellcheck shell=bash
# Finds the tools that Outgrow needs, and installs the missing ones. Source it with $root set to the repository.
# It prints only to standard error, and never reads standard input, which belongs to the user's program.

cache=${OUTGROW_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/outgrow}
conda_prefix=$cache/tools

# What conda installed comes last, so that a cluster's own MPI and netCDF win.
PATH=$PATH:$conda_prefix/bin

# In the C locale, or one that is not installed, Java cannot open a path with an accent.
if [[ $(locale charmap 2>&1) =~ ANSI_X3|LC_ && $(LC_ALL=C.UTF-8 locale charmap 2>/dev/null) == UTF-8 ]] 2>/dev/null; then
    export LC_ALL=C.UTF-8
fi

# The packages for each need: Debian's, then conda-forge's.
declare -A debian_packages=(
    [java]='openjdk-25-jdk-headless'
    [maven]='maven'
    [clang]='clang-22 llvm-22 libomp-22-dev libclang1-22'
    [flang]='flang-22'
    [mpi]='libopenmpi-dev openmpi-bin'
    [netcdf]='libnetcdf-dev libnetcdf-pnetcdf-dev netcdf-bin libblosc1'
    [test-tools]='libclang-rt-22-dev cmake make netcdf-bin libblosc1 libnetcdff-dev libzfp1 python3-netcdf4 ferret-datasets libncarg-data chromium otf2-tools libadolc-dev libboost-dev locales patch'
    [parallel-netcdf]='libnetcdf-pnetcdf-dev'
    [linters]='clang-format-22 clang-tidy-22 shellcheck black pyflakes3'
    [time]='time'
)
declare -A conda_packages=(
    [java]='openjdk=25'
    [maven]='maven'
    [clang]='clang=22 libclang=22 llvm=22 llvm-tools=22 llvm-openmp=22'
    [flang]='flang=22'
    [flang-runtime]='flang-rt_linux-64=22'
    [mpi]='openmpi'
    [netcdf]='libnetcdf=*=mpi_openmpi*'
    [test-tools]='compiler-rt=22 cmake make zfp patch'
    [parallel-netcdf]='libnetcdf=*=mpi_openmpi*'
    [linters]='clang-format=22 clang-tools=22 shellcheck black pyflakes'
    [time]='time'
)

say() { printf 'outgrow: %s\n' "$@" >&2; }
have() { command -v "$1" >/dev/null; }
is_debians_root() { ((EUID == 0)) && have apt-get; }

is_jdk_25() {
    local line
    [[ -x $1/bin/javac && -r $1/release ]] || return 1
    while IFS= read -r line; do
        [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]] && ((BASH_REMATCH[1] >= 25)) && return 0
    done <"$1/release"
    return 1
}

# An installed Outgrow is built already, and has a Java runtime of its own.
is_installed() { [[ -x ${root:-}/java/bin/java ]]; }

# Sets java_home, and in a checkout JAVA_HOME.
find_java() {
    local home on_path
    if is_installed; then
        java_home=$root/java
        return 0
    fi
    if [[ -n ${OUTGROW_JAVA:-} ]] && ! is_jdk_25 "$OUTGROW_JAVA"; then
        say "error: OUTGROW_JAVA=$OUTGROW_JAVA is not the home directory of a JDK 25. Correct it, or unset it."
        exit 2
    fi
    on_path=$(command -v java) && on_path=$(readlink -f "$on_path")
    for home in "${OUTGROW_JAVA:-}" "${JAVA_HOME:-}" "${on_path%/bin/java}" \
        /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* /usr/local/*jdk* \
        "$HOME"/.sdkman/candidates/java/* "$HOME"/.jdks/* "$HOME"/.asdf/installs/java/* \
        "$HOME"/.local/share/mise/installs/java/* "${CONDA_PREFIX:-}/lib/jvm" "$conda_prefix/lib/jvm"; do
        if is_jdk_25 "$home"; then
            export JAVA_HOME=$home
            java_home=$home
            return 0
        fi
    done
    return 1
}

# Prints the name of clang 22.
find_clang() {
    local name
    for name in ${OUTGROW_CLANG:+"$OUTGROW_CLANG"} clang-22 /usr/lib/llvm-22/bin/clang; do
        if have "$name"; then
            echo "$name"
            return 0
        fi
    done
    have clang && [[ $(clang -dumpversion) == 22.* ]] && echo clang
}

has_zfp() { compgen -G "/usr/lib/*/libzfp.so.1" >/dev/null || [[ -e $conda_prefix/lib/libzfp.so.1 ]]; }

# Only Debian has the real files, the browser, OTF2 and ADOL-C, and the tests that need them are skipped elsewhere.
has_debian_extras() {
    ! is_debians_root || { have chromium && have otf2-print && [[ -d /usr/include/adolc && -d /usr/share/ferret-vis/data && -d /usr/share/ncarg/data/nug ]]; }
}

is_present() {
    case $1 in
    java) find_java ;;
    maven) have mvn ;;
    clang) find_clang >/dev/null ;;
    flang) [[ -n ${OUTGROW_FLANG:-} ]] || have flang-22 || have flang ;;
    mpi) [[ -n ${OUTGROW_MPICC:-} ]] || have mpicc ;;
    netcdf) [[ -n ${OUTGROW_NC_CONFIG:-} ]] || have nc-config ;;
    test-tools) have cmake && have make && have patch && have ncdump && has_zfp && has_debian_extras && compgen -G "$("$(find_clang)" -print-resource-dir 2>/dev/null)/lib/*/libclang_rt.ubsan*" >/dev/null ;;
    parallel-netcdf) pkg-config --exists netcdf-pnetcdf 2>/dev/null || [[ $(nc-config --has-parallel 2>/dev/null) == yes ]] ;;
    linters) have clang-format-22 && { have clang-tidy-22 || have clang-tidy; } && have shellcheck && have black && { have pyflakes3 || have pyflakes; } ;;
    time) type -P time >/dev/null ;;
    esac
}

# Asks if there is a terminal to ask on. Without one, the answer is yes.
may_install() {
    local answer=${OUTGROW_INSTALL:-}
    if [[ -z $answer && -t 0 && -t 2 ]]; then
        read -r -p "outgrow: to install what is missing, run: $1"$'\n'"Go ahead? [Y/n] " answer </dev/tty || answer=no
    fi
    [[ ${answer:-yes} == [Yy]* ]]
}

# Prints the command that installs the given needs from conda-forge.
conda_command() {
    local tool=$1 action=create need
    shift
    [[ -d $conda_prefix/conda-meta ]] && action=install
    printf '%q ' "$tool" "$action" --yes --prefix "$conda_prefix" --override-channels --channel conda-forge
    for need; do
        (
            set -f
            # shellcheck disable=SC2086 # a list of words
            printf '%q ' ${conda_packages[$need]}
        )
    done
}

# Debian 12 has LLVM 22 only in its security suite, which a minimal system leaves out. Mirrors keep it beside the main one.
# shellcheck disable=SC2016 # $(REPO_URI) is apt's
security_suite_command() {
    local mirror
    have apt-get && grep -qsx VERSION_CODENAME=bookworm /etc/os-release || return 0
    apt-get indextargets --no-release-info 'Release: bookworm-security' | grep . >/dev/null && return 0
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | sed -n '\|/debian/$|{p;q}')
    [[ -z $mirror ]] || printf 'echo deb %q bookworm-security main >/etc/apt/sources.list.d/security.list && ' "${mirror%/}-security"
}

debian_command() {
    local need
    security_suite_command
    printf 'apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install --yes'
    for need; do
        printf ' %s' "${debian_packages[$need]}"
    done
}

run_installer() {
    may_install "$1" || return 0
    say "installing: $1"
    bash -c "$1" >&2 </dev/null || say "that failed"
}

# Sets the array `missing`.
find_missing() {
    local need
    missing=()
    for need; do
        is_present "$need" || missing+=("$need")
    done
}

# Debian 12 has no JDK 25, so Java comes from conda-forge even for root, if it can. Otherwise apt is asked for it
# apart, so that the rest is installed all the same.
install_missing() {
    local conda='' tool need from_debian=()
    for tool in micromamba mamba conda; do
        [[ -z $conda ]] && have "$tool" && conda=$tool
    done
    for need in "${missing[@]}"; do
        [[ $need == java ]] || from_debian+=("$need")
    done
    if is_debians_root; then
        [[ ${missing[*]} != *java* || -n $conda ]] || run_installer "$(debian_command java)"
        ((${#from_debian[@]} == 0)) || run_installer "$(debian_command "${from_debian[@]}")"
        find_missing "${missing[@]}"
    fi
    if ((${#missing[@]} > 0)) && [[ -n $conda ]]; then
        run_installer "$(conda_command "$conda" "${missing[@]}")"
        # Apart, since some mirrors lack it and the rest is of use without.
        [[ ${missing[*]} != *flang* ]] || run_installer "$(conda_command "$conda" flang-runtime)"
        find_missing "${missing[@]}"
    fi
}

explain_missing() {
    say "error: missing: ${missing[*]}. Load your cluster's modules, or install them with one of these commands." \
        "  as root on Debian:  $(debian_command "${missing[@]}")" \
        "  with conda:         $(conda_command conda "${missing[@]}")"
    [[ ${missing[*]} != *java* ]] || say "Debian 12 has no JDK 25. Use conda, or unpack one and set OUTGROW_JAVA to it."
}

# Returns 1 if one of the needs is still missing afterwards.
provide() {
    find_missing "$@"
    ((${#missing[@]} == 0)) && return 0
    install_missing
    ((${#missing[@]} == 0)) && return 0
    explain_missing
    return 1
}

maven() { mvn --batch-mode --no-transfer-progress --file "${root:?}/pom.xml" "$@"; }

is_built() {
    is_installed || [[ -e $root/target/built && -z $(find "$root/pom.xml" "$root/src/main" -newer "$root/target/built" -print -quit) ]]
}

# A compile is over in a second, so the quick JIT compiler is the only one, and it starts early.
java_options=(-XX:TieredStopAtLevel=1 -XX:Tier3InvocationThreshold=60 -XX:Tier3MinInvocationThreshold=30
    -XX:Tier3CompileThreshold=500 -XX:Tier0InvokeNotifyFreqLog=5 -XX:+UseSerialGC -XX:+UseTransparentHugePages
    -XX:-UsePerfData -Xss64m --enable-native-access=ALL-UNNAMED -Xlog:disable -Doutgrow.home="${root:-}")

# Records what a compile loads and links, which halves the time that the JVM adds to each. Outgrow works without it.
# The argument is the checkout that has the sample programs.
train() {
    rm -f "$root/target/outgrow.aot"
    (cd "$root/target" && "$java_home/bin/java" "${java_options[@]}" -XX:AOTCacheOutput=outgrow.aot \
        -jar "$root/target/outgrow.jar" cc -O2 -c "$1"/bench/workloads/{jacobi,cg}.c) &>/dev/null </dev/null || true
}

# Under a lock, because `make -j` starts many compilers at once.
build() {
    is_built && return 0
    provide maven || return 1
    mkdir -p "$root/target"
    (
        flock 9 2>/dev/null || true
        is_built && exit 0
        say "building Outgrow"
        touch "$root/target/building"
        maven --quiet -Dmaven.test.skip=true package >&2 </dev/null || exit 1
        train "$root"
        mv "$root/target/building" "$root/target/built"
    ) 9>"$root/target/lock"
}
