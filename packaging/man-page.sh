#!/usr/bin/env bash
# Usage: man-page.sh COMMAND
# Print the manual page, whose subcommands and options are what COMMAND --help says.
set -euo pipefail

command=$1

subcommands() {
    "$command" --help | awk '/^  [a-z]/ { print $1 }'
}

# The options that every subcommand has are the last of each, from -o on.
common_options='/^  -o, --output/,$'

# Help's text as roff. An indented line is a term, then two blanks or a new line, then its meaning.
to_roff() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' | awk '
        function put(text) { print (text ~ /^[.\047]/ ? "\\&" : "") text }
        /^Usage: / { put("\\fB" substr($0, 8) "\\fR"); next }
        /^$/ { gap = 1; next }
        /^   / { sub(/^ +/, ""); put($0); next }
        /^  / {
            split(substr($0, 3), halves, /  +/)
            print ".TP"
            put("\\fB" halves[1] "\\fR")
            if (halves[2] != "") put(halves[2])
            gap = 0
            next
        }
        { if (gap) print ".PP"; gap = 0; put($0) }'
}

cat <<'END'
.\" Written by packaging/man-page.sh; "make man-page" brings it up to date.
.TH COPPICE 1 "" "Coppice" "User Commands"
.nh
.ad l
.SH NAME
coppice \- sparse solvers and graph algorithms on cores, GPUs and MPI ranks
.SH SYNOPSIS
.B coppice
.I SUBCOMMAND
.RI [ OPTION ]...
.br
.B coppice \-\-version
.SH DESCRIPTION
Each subcommand runs as a graph of StarPU tasks on the cores and GPUs that the process is allowed.
Under
.BR mpirun (1)
the ranks share the work, and only rank 0 prints and writes.
END
"$command" --help | grep '^  [a-z]' | to_roff

echo '.SH "OPTIONS OF EVERY SUBCOMMAND"'
"$command" info --help | sed -n "${common_options}p" | to_roff

echo .SH SUBCOMMANDS
for subcommand in $(subcommands); do
    echo ".SS $subcommand"
    "$command" "$subcommand" --help | sed "${common_options}d" | to_roff
done

cat <<'END'
.SH ENVIRONMENT
Counts are per rank.
.TP
.B STARPU_SCHED
the scheduling policy; default: dmdas with a GPU, else lws
.TP
.BR STARPU_NCPU ", " STARPU_NCUDA
CPU workers and GPUs; default: the rank's share of the host
.TP
.B STARPU_LIMIT_CUDA_MEM
the budget of each GPU, in MiB
.SH "EXIT STATUS"
.TP
.B 0
done
.TP
.B 1
the input is well formed and has no answer, or \-\-check failed
.TP
.B 2
wrong usage, or input that cannot be read or is not supported
.TP
.B 3
out of memory, a stated limit, a failed write, or a fault of the runtime
.SH EXAMPLES
.nf
coppice solve K.mtx.gz \-\-rhs f.mtx \-o x.mtx
mpirun \-np 4 \-\-bind\-to none coppice solve poisson3d:100 \-\-json
coppice paths roads.csv \-\-from Bonn \-\-routes \-o routes.csv
.fi
.SH "SEE ALSO"
The manual is in the folder docs of Coppice's source.
END
