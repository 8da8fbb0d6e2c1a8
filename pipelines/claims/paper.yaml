# What the paper states, for sfstat --expect. Where it gives a formula, the value is the formula's.
# `within` allows for what the paper leaves open, and for a finite N.

# The paper does not give the range of Figure 1's line, so it is judged on three.
- {claim: "Figure 1: its line has gamma 2.996 (k to 30, 15 or 100)", table: &lines [line.tsv, line-15.tsv, line-100.tsv], column: gamma, value: 2.996}
- {claim: "Figure 1: its coefficient is 29.692", table: *lines, column: coefficient, value: 29.692, within: 3}
- {claim: "Figure 1: the tail has gamma 3 (eq. 9)", table: fits.tsv, where: {fit: shifted}, column: gamma, value: 3, within: 0.1}

- {claim: "Eq. 9: gamma is 2.2 at m=5, c=2, p=0", table: gammas.tsv, where: {deletion: paper, p: 0}, column: gamma, value: 2.2, within: 0.02}
- {claim: "Eq. 9: the same under the inverse rule", table: gammas.tsv, where: {deletion: inverse, p: 0}, column: gamma, value: 2.2, within: 0.02}
- {claim: "Eq. 9: gamma is 3.133 at m=5, c=0, p=0.4", table: remark-fits.tsv, where: {case: neither}, column: gamma, value: 3.133, within: 0.1}
- {claim: "Remark 1: one internal link makes it 2.81 (eq. 10)", table: remark-fits.tsv, where: {case: internal}, column: gamma, value: 2.81, within: 0.1}
- {claim: "Remark 2: one rewiring makes it 2.778 (eq. 11)", table: remark-fits.tsv, where: {case: rewiring}, column: gamma, value: 2.778, within: 0.1}

- {claim: "Eq. 15: C is 0.00424 at m=4, N=10000", table: clustering.tsv, where: {case: Barabási-Albert, time: 10000}, column: average, value: 0.00424, within: 0.0004}
- {claim: "Eq. 19: C is 0.00159 in Figure 1's network", table: clustering.tsv, where: {case: Figure 1, time: 10000}, column: average, value: 0.00159, within: 0.00016}
- {claim: "Eq. 17: at p=1, C falls as 1/(N ln N), a slope of -1.12", table: slopes.tsv, where: {case: uniform}, column: slope, value: -1.12, within: 0.02}
- {claim: "Eq. 23: C falls with N", table: slopes.tsv, where: {case: Figure 1}, column: slope, below: 0}

- {claim: "Figure 2: L is shorter at m=8 than at 6", table: paths.tsv, where: {case: I, time: 10000}, minus: {case: II}, column: mean, below: 0}
- {claim: "Figure 2: L is shorter at m=6 than at 4", table: paths.tsv, where: {case: II, time: 10000}, minus: {case: III}, column: mean, below: 0}
- {claim: "Figure 3: L is longer at p=0.4 than at 0", table: paths.tsv, where: {case: IV, time: 10000}, minus: {case: III}, column: mean, above: 0}
- {claim: "Figure 3: L is longer at p=0.8 than at 0.4", table: paths.tsv, where: {case: V, time: 10000}, minus: {case: IV}, column: mean, above: 0}
- {claim: "Figure 4: L is shorter in Case IV than in VI", table: paths.tsv, where: {case: IV, time: 10000}, minus: {case: VI}, column: mean, below: 0}
- {claim: "L grows as ln N: R² in Case III", table: lines.tsv, where: {case: III, form: semilog}, column: r2, above: 0.99}
- {claim: "Case IV has gamma 3.167 by eq. 9", table: case-exponents.tsv, where: {case: IV}, column: gamma_paper, value: 3.167, within: 0.0005}
- {claim: "Case VI has gamma 2.667 by eq. 9", table: case-exponents.tsv, where: {case: VI}, column: gamma_paper, value: 2.667, within: 0.0005}
